import type { disk } from '../../../core/contract/disk.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { previewRetention } from './retention.js';
import { readKeptDays, setKeptDays } from './setting.js';
import { listUsage } from './usage.js';

export const diskRoutes: Handlers<typeof disk> = {
  usage: listUsage,

  retention: async ({ db }) => ({ days: await readKeptDays(db) }),

  previewRetention: (context, { days }) => previewRetention(context, days),

  setRetention: setKeptDays,
};
