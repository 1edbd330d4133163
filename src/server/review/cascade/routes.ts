import type { cascade } from '../../../core/contract/cascade.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { askSample } from './answers.js';
import { reportedInFamily } from './reported.js';

export const cascadeRoutes: Handlers<typeof cascade> = { ask: askSample, reported: reportedInFamily };
