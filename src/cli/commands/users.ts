import type { User } from '../../core/contract/accounts.js';
import { wasOf } from '../../core/contract/edits.js';
import { ROLES, type Role } from '../../core/contract/endpoint.js';
import { users } from '../../core/contract/users.js';
import { readAssignments } from '../assignments.js';
import type { Connected } from '../connect.js';
import { byName, requireListed, requireUser } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printPages, printRecord, printDone } from '../output/table.js';
import { readSecret } from '../prompt.js';
import { COLUMNS, LISTING, oneOf, verb, type Listing } from '../verb.js';

const BRIEF: Field<User>[] = ['id', 'email', 'role', 'last_name', 'organization', 'balance', 'is_active'];
const PROFILE = ['[fields...]', oneOf('--role <role>', ROLES), '--organization <name>'];

interface Profile {
  fields: string[];
  role?: Role;
  organization?: string;
}

const show = (connected: Connected, user: User) =>
  printRecord(
    connected,
    user,
    fields(connected, [...BRIEF, 'first_name', 'discount', 'total_files_size', 'created']),
  );

async function profileOf({ api }: Connected, { fields: words, role, organization }: Profile) {
  const found =
    organization && (await requireListed('organization', organization, api.organizations.list, byName));
  return {
    role,
    ...(found && { organization: found.id }),
    ...readAssignments(words, users.update.input.omit({ id: true, was: true })),
  };
}

export const verbs = {
  list: verb<Listing & { role?: Role }>(
    [oneOf('--role <role>', ROLES), ...LISTING],
    (connected, { search, role }) =>
      printPages(
        connected,
        (page) => connected.api.users.list({ ...page, search, role: role && [role], ordering: 'id' }),
        fields(connected, BRIEF),
      ),
  ),

  show: verb<{ user?: string }>(['[user]', COLUMNS], async (connected, { user }) =>
    show(connected, await (user === undefined ? connected.api.accounts.me() : requireUser(connected, user))),
  ),

  create: verb<Profile & { email: string }>(['<email>', ...PROFILE], async (connected, given) => {
    const profile = await profileOf(connected, given);
    // Whoever support invites sets their own password, by a letter.
    const { role } = await connected.api.accounts.me();
    const password =
      role === 'support' ? undefined : await readSecret(connected.t('commands/login:askPassword'));
    show(connected, await connected.api.users.create({ ...profile, email: given.email, password }));
  }),

  edit: verb<Profile & { user: string }>(['<user>', ...PROFILE], async (connected, given) => {
    const user = await requireUser(connected, given.user);
    const edits = await profileOf(connected, given);
    const was = wasOf({ ...user, organization: user.organization?.id }, edits);
    show(connected, await connected.api.users.update({ ...edits, id: user.id, was }));
  }),

  untie: verb<{ user: string }>(['<user>'], async (connected, given) => {
    const { id } = await requireUser(connected, given.user);
    await connected.api.singleSignOn.untie({ id });
    printDone(connected, { id }, connected.t('sso:untieHelp'));
  }),
};
