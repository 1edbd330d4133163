import { positive } from '../arguments.js';
import { byName, requireListed } from '../find.js';
import { fields } from '../output/fields.js';
import { printDone, printTable } from '../output/table.js';
import { COLUMNS, verb } from '../verb.js';

export const verbs = {
  list: verb([COLUMNS], async (connected) =>
    printTable(
      connected,
      (await connected.api.apiTokens.list()).results,
      fields(connected, ['id', 'name', 'created', 'expires']),
    ),
  ),

  create: verb<{ name: string; days?: number }>(
    ['<name>', { usage: '--days <n>', parse: positive }],
    async (connected, { name, days }) => {
      const made = await connected.api.apiTokens.create({ name, lifetime_days: days });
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
