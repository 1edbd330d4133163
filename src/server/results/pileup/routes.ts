import type { pileup } from '../../../core/contract/pileup.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readPileup } from './pileup.js';

export const pileupRoutes: Handlers<typeof pileup> = {
  get: readPileup,
};
