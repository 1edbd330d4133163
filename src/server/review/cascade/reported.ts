import { type cascade, type ReportedInFamily } from '../../../core/contract/cascade.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { formatVariant } from '../../../core/format/variant-cell.js';
import { requireSample } from '../../laboratory/access/samples.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { loadFamily } from '../families/pedigree.js';

/** A secondary finding that a relative's own report withholds is not offered. */
export async function reportedInFamily(
  context: VariantReader,
  { id }: ParsedInputOf<typeof cascade.reported>,
): Promise<ReplyOf<typeof cascade.reported>> {
  const found = new Map<string, ReportedInFamily>();
  for (const { sample, result } of await loadFamily(context, await requireSample(context, id))) {
    if (!result || sample.type_vc === 'somat') continue;
    const theirs = { ...result, sample };
    const selection = new Selection(theirs, { filter: 'in_report = true and has pos' });
    const { rows } = await queryVariants(context, theirs, selection, {
      offset: 0,
      limit: result.run.variants_count,
      isPlain: true,
    });
    context.accessed.samples.set(sample.id, sample.project_id);
    for (const row of rows.filter(({ withheld }) => !withheld)) {
      const relatives = [...(found.get(row.id)?.relatives ?? []), sample.name];
      found.set(row.id, { key: row.id, name: formatVariant(row), relatives });
    }
  }
  return { count: found.size, results: [...found.values()] };
}
