import { variants } from '../../../core/contract/variants.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { saveDecision } from './save.js';

export const decisionRoutes: Handlers<Pick<typeof variants, 'decide'>> = {
  decide: async (context, { id, ...decision }) =>
    saveDecision(context, await requireResult(context, id), decision),
};
