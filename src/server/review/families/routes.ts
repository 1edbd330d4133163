import type { families } from '../../../core/contract/families.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { importPed } from './import-ped.js';
import { partnersOf } from './partners.js';
import { familyView } from './views.js';

export const familyRoutes: Handlers<typeof families> = {
  get: familyView,

  partners: async (context, { id, variant_id }, { closed }) =>
    partnersOf(context, await requireResult(context, id), variant_id, closed),

  importPed,
};
