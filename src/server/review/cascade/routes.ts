import type { cascade } from '../../../core/contract/cascade.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { reportedInFamily } from './reported.js';

export const cascadeRoutes: Omit<Handlers<typeof cascade>, 'ask'> = { reported: reportedInFamily };
