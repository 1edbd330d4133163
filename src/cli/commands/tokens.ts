import type { ApiToken } from '../../core/contract/accounts.js';
import type { TokenAction } from '../../core/contract/token-limits.js';
import { positive } from '../arguments.js';
import { byName, requireListed, requireProjectIds } from '../find.js';
import { fields } from '../output/fields.js';
import { printDone, printTable } from '../output/table.js';
import { COLUMNS, verb, list } from '../verb.js';

export const verbs = {
  list: verb([COLUMNS], async (connected) =>
    printTable(
      connected,
      (await connected.api.apiTokens.list()).results,
      fields<ApiToken>(connected, [
        'id',
        'name',
        'created',
        'expires',
        {
          key: 'actions',
          label: connected.t('tokens:actions'),
          value: ({ limits }) => limits?.actions ?? 'all',
        },
        {
          key: 'project_ids',
          label: connected.t('cli:field.project'),
          value: ({ limits }) => limits?.project_ids ?? 'all',
        },
      ]),
    ),
  ),

  create: verb<{ name: string; days?: number; actions?: TokenAction[]; projects?: string[] }>(
    [
      '<name>',
      { usage: '--days <n>', parse: positive },
      list('--actions <actions>'),
      list('--projects <names>'),
    ],
    async (connected, { name, days, actions, projects }) => {
      const project_ids = await requireProjectIds(connected, projects);
      const made = await connected.api.apiTokens.create({ name, lifetime_days: days, actions, project_ids });
      connected.print(connected.options.json ? JSON.stringify(made, null, 2) : made.token);
      connected.say(connected.t('commands/tokens:create.done'));
    },
  ),

  delete: verb<{ token: string }>(['<token>'], async (connected, given) => {
    const { apiTokens } = connected.api;
    const { id, name } = await requireListed('token', given.token, () => apiTokens.list(), byName);
    await apiTokens.revoke({ id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
