import type { organizations } from '../../../core/contract/users.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listOrganizations } from './queries.js';
import { createOrganization, editOrganization, removeOrganization } from './rules.js';

export const organizationRoutes: Handlers<typeof organizations> = {
  list: ({ db }, input) => listOrganizations(db, input),
  create: (context, { name }) => createOrganization(context, name),
  update: editOrganization,
  async remove(context, { id }) {
    await removeOrganization(context, id);
    return {};
  },
};
