// Whether a tumour's calls were judged against its own person's normal, and what that normal could not settle.
import { formatVariant } from '../../../core/format/variant-cell.js';
import type { Services } from '../../platform/services.js';
import { comparePairs } from '../../results/identity/pairs.js';
import { normalResultOf } from '../../results/published/normal.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';

const MAX_NAMED = 8;

async function fingerprintPoints(
  services: Pick<Services, 'db' | 'storage'>,
  measured: Measured,
): Promise<Point[]> {
  if (measured.analysis.normal_id === null) return [];
  const normal = await normalResultOf(services.db, measured);
  const [pair] = normal ? await comparePairs(services, [[measured, normal]]) : [];
  const { relation = 'unknown', sites = 0 } = pair ?? {};
  if (relation === 'same' || relation === 'possibly_same') return [];
  const params = { normal: measured.provenance.normal ?? '', sites };
  return relation === 'unknown'
    ? [{ kind: 'pair_unproven', level: 'limitation', text: { key: 'pairs:point.unproven', params } }]
    : [{ kind: 'pair_mismatch', level: 'contradiction', text: { key: 'pairs:point.mismatch', params } }];
}

/** They do not pass, and so are easily overlooked, yet any of them may be the driver. */
async function unknownOriginPoints(context: VariantReader, measured: Measured): Promise<Point[]> {
  const filter = 'has pos and filter = unknown_origin and worst_impact >= MODERATE and in_report = false';
  const selection = new Selection(measured, { filter, ordering: ['-worst_impact'] });
  const { rows, count } = await queryVariants(context, measured, selection, {
    offset: 0,
    limit: MAX_NAMED,
    isPlain: true,
  });
  if (count === 0) return [];
  const names = [...rows.map(formatVariant), ...(count > rows.length ? ['…'] : [])].join(', ');
  return [
    {
      kind: 'unknown_origin',
      level: 'limitation',
      text: { key: 'pairs:point.unknownOrigin', params: { calls: count, names } },
      // They may be inherited, and so are named only with consent.
      printed: { key: 'pairs:printed.unknownOrigin', params: { calls: count } },
    },
  ];
}

export async function pairPoints(context: VariantReader, { measured }: ReportFacts): Promise<Point[]> {
  if (!measured?.analysis.is_paired) return [];
  return [...(await fingerprintPoints(context, measured)), ...(await unknownOriginPoints(context, measured))];
}
