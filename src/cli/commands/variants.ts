import { wasOf } from '../../core/contract/edits.js';
import { columnLabel, formatCell, informativeColumns } from '../../core/format/variant-cell.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { Connected } from '../connect.js';
import { sampleOf } from '../find.js';
import { cellOf, printDone, printRecord } from '../output/table.js';
import { COLUMNS, verb } from '../verb.js';
import { classify } from './variants/classify.js';
import { ONE_VARIANT, variantOf, type OneVariant } from './variants/find.js';
import { filterVariants, listVariants } from './variants/list.js';
import { search } from './variants/search.js';

async function decide(
  connected: Connected,
  given: OneVariant,
  change: { in_report?: boolean; comment?: string },
): Promise<void> {
  const sample = await sampleOf(connected, given);
  const { included } = await connected.api.reports.review({ id: sample.id, is_reading: false });
  // One that a reanalysis has lost is known only by its key.
  const reported = included.find(({ variant_id }) => variant_id === given.variant);
  const row = reported
    ? { id: reported.variant_id, in_report: true, comment: reported.comment }
    : (await variantOf(connected, given)).row;
  const variant_id = row.id;
  const was = wasOf(row, change);
  const decision = await connected.api.variants.decide({ ...change, id: sample.id, variant_id, was });
  const key = decision.in_report ? 'commands/variants:inReport' : 'commands/variants:notInReport';
  printDone(connected, decision, connected.t(key, { variant: variant_id, sample: sample.name }));
}

export const verbs = {
  list: listVariants,
  filter: filterVariants,

  show: verb<OneVariant>([...ONE_VARIANT, COLUMNS], async (connected, given) => {
    const { language } = connected;
    const { row } = await variantOf(connected, given);
    const columns = informativeColumns(row).map((key) => ({
      key,
      label: columnLabel(key, language),
      value: () => cellOf(row[key as keyof VariantRow]),
      text: () => formatCell(row, key, language),
    }));
    printRecord(connected, row, columns);
  }),

  search,
  classify,
  include: verb<OneVariant>(ONE_VARIANT, (connected, given) => decide(connected, given, { in_report: true })),
  exclude: verb<OneVariant & { reason?: string }>([...ONE_VARIANT, '--reason <text>'], (connected, given) =>
    decide(connected, given, { in_report: false, comment: given.reason }),
  ),
  comment: verb<OneVariant & { text: string }>([...ONE_VARIANT, '<text>'], (connected, given) =>
    decide(connected, given, { comment: given.text }),
  ),
};
