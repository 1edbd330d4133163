import type { Alert } from '../../core/contract/alerts.js';
import { alertOutcome } from '../../core/format/alert.js';
import { positive } from '../arguments.js';
import { EXIT } from '../exit-codes.js';
import { requireProject } from '../find.js';
import { fields } from '../output/fields.js';
import { printDone, printPages } from '../output/table.js';
import { LISTING, verb, type Listing } from '../verb.js';

export const verbs = {
  list: verb<Listing & { project?: string; all?: boolean }>(
    ['--project <name>', '--all', ...LISTING],
    async (connected, { project, all, search }) => {
      const { api, signal, t } = connected;
      const project_id = project === undefined ? undefined : (await requireProject(connected, project)).id;
      const query = { project_id, search, with_dismissed: all, with_history: all, ordering: 'id' } as const;
      // Each call compares more of the closed samples.
      let unchecked = Infinity;
      let before: number;
      do {
        before = unchecked;
        unchecked = (await api.alerts.list({ ...query, page_size: 1 }, { signal })).unchecked;
      } while (unchecked > 0 && unchecked < before);
      if (unchecked > 0) {
        connected.say(connected.t('commands/alerts:list.unchecked', { samples: unchecked }));
        connected.setExitCode(EXIT.partial);
      }
      const columns = fields<Alert>(connected, [
        'id',
        'project',
        'sample',
        'gene',
        'cdna',
        'earlier',
        'later',
        'source',
        { key: 'kind', label: t('review:alert.event'), words: 'review:alert.kind.' },
        ...(all
          ? [
              {
                key: 'outcome',
                label: t('review:alert.outcome'),
                value: (row: Alert) => alertOutcome(row, t),
              },
            ]
          : []),
      ]);
      await printPages(connected, (page) => api.alerts.list({ ...query, ...page }), columns);
    },
  ),

  dismiss: verb<{ id: number; note?: string; undo?: boolean }>(
    [{ usage: '<id>', parse: positive }, '--note <text>', '--undo'],
    async (connected, { id, note, undo }) =>
      printDone(
        connected,
        await connected.api.alerts.dismiss({ id, note, dismissed: !undo }),
        connected.t('cli:done.saved'),
      ),
  ),
};
