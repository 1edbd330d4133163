import type { validations } from '../../../core/contract/validations.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listDiscordant, listValidations } from './queries.js';
import { removeValidation, updateValidation } from './rules.js';
import { startValidation } from './start.js';
import { validationView, validationViews } from './views.js';

export const validationRoutes: Handlers<typeof validations> = {
  async list(context, input) {
    const { count, rows } = await listValidations(context, input);
    return { count, results: await validationViews(context, rows) };
  },
  get: (context, { id }) => validationView(context, id),
  create: async (context, input) => validationView(context, await startValidation(context, input)),

  update: updateValidation,

  remove: removeValidation,

  discordant: listDiscordant,
};
