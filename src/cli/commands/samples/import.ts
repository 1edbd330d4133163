import { attach } from '../../attach.js';
import { requireProject } from '../../find.js';
import { IMPORT_FLAGS, reviewImport, type ImportFlags } from '../../import-table.js';
import { printDone } from '../../output/table.js';
import { oneOf, verb } from '../../verb.js';

const DATE_ORDERS = ['day_first', 'month_first'] as const;

export const importTable = verb<ImportFlags & { project?: string; dateOrder?: (typeof DATE_ORDERS)[number] }>(
  ['<file>', '--project <name>', ...IMPORT_FLAGS, oneOf('--date-order <order>', DATE_ORDERS)],
  async (connected, given) => {
    const { api, t } = connected;
    const request = {
      file: await attach(connected, given.file, 'table'),
      project_id:
        given.project === undefined ? undefined : (await requireProject(connected, given.project)).id,
      skip_lines: given.skipLines,
      date_order: given.dateOrder,
    };
    const preview = await api.sampleImport.preview(request);
    if (!reviewImport(connected, given, preview, ['line', 'name', 'status', 'is_duplicate', 'errors']))
      return;
    const counts = await api.sampleImport.commit(request);
    printDone(connected, counts, t('cli:import.done', counts));
  },
);
