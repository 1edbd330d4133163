import { REPORT_FORMATS, type ReportFormat, type SignedReport } from '../../core/contract/reports.js';
import { positive } from '../arguments.js';
import { sampleOf } from '../find.js';
import { fields } from '../output/fields.js';
import { saveAs } from '../output/save.js';
import { printDone, printTable } from '../output/table.js';
import { COLUMNS, ONE_SAMPLE, oneOf, verb, type OneSample } from '../verb.js';

export const verbs = {
  save: verb<OneSample & { out?: string; format: ReportFormat; signed?: number }>(
    [
      ...ONE_SAMPLE,
      '-o, --out <path>',
      oneOf('--format <format>', REPORT_FORMATS, 'pdf'),
      { usage: '--signed <version>', parse: positive },
    ],
    async (connected, given) => {
      const { id } = await sampleOf(connected, given);
      const request = { id, format: given.format, version: given.signed };
      await saveAs(connected, await connected.api.reports.download(request, connected), given.out);
    },
  ),

  list: verb<OneSample>([...ONE_SAMPLE, COLUMNS], async (connected, given) => {
    const { results } = await connected.api.reports.versions({ id: (await sampleOf(connected, given)).id });
    const columns = fields<SignedReport>(connected, [
      'version',
      'number',
      { key: 'status', words: 'core:closing.' },
      'signatures',
      'created',
      'amendment_reason',
    ]);
    printTable(connected, results, columns);
  }),

  conclude: verb<OneSample & { text: string }>([...ONE_SAMPLE, '<text>'], async (connected, given) => {
    const { id, name } = await sampleOf(connected, given);
    const review = await connected.api.reports.edit({ id, conclusion: given.text });
    printDone(connected, review, connected.t('commands/reports:conclude.done', { name }));
  }),
};
