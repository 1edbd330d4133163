import { describePoint, seriesNotes } from '../../../core/format/series.js';
import { formatDate } from '../../../core/format/values.js';
import { awaitSeries } from '../../../core/sdk/series.js';
import { sampleOf } from '../../find.js';
import { printTable } from '../../output/table.js';
import { COLUMNS, verb, ONE_SAMPLE, type OneSample } from '../../verb.js';

export const series = verb<OneSample>([...ONE_SAMPLE, COLUMNS], async (connected, given) => {
  const { api, t, language, signal } = connected;
  const found = await awaitSeries(api, (await sampleOf(connected, given)).id, signal);
  const rows = found.variants.flatMap(({ id, name, points, reported_in }) =>
    found.samples.map((sample, at) => ({
      variant_id: id,
      variant: name,
      sample: sample.name,
      date: sample.date,
      ...points[at]!,
      in_report: reported_in.includes(sample.id),
    })),
  );
  const forScripts = (['ab', 'allele_depth', 'read_depth', 'limit', 'is_called'] as const).map((key) => ({
    key,
    label: key,
    value: (row: (typeof rows)[number]) => row[key],
  }));
  printTable(connected, rows, [
    { key: 'variant', label: t('series:variant'), value: (row) => row.variant },
    { key: 'sample', label: t('series:sample'), value: (row) => row.sample },
    { key: 'date', label: t('series:date'), value: (row) => row.date, text: (row) => formatDate(row.date) },
    {
      key: 'state',
      label: t('series:result'),
      value: (row) => row.state,
      text: (row) => describePoint(row, language),
    },
    // A person has these in the state's words.
    ...(process.stdout.isTTY ? [] : forScripts),
    {
      key: 'in_report',
      label: t('series:reported'),
      value: (row) => row.in_report,
      text: (row) => t(row.in_report ? 'core:yes' : 'core:no'),
    },
  ]);
  seriesNotes(found, t).forEach(connected.say);
});
