// Whether a tumour's calls were judged against its own person's normal, and what that normal could not settle.
import { formatVariant } from '../../../core/format/variant-cell.js';
import { namesOfNormals } from '../../laboratory/samples/pairs.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { comparePairs } from '../../results/identity/pairs.js';
import { normalResultOf } from '../../results/published/normal.js';
import type { Result } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { membersOf } from '../../review/series/members.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';

const MAX_NAMED = 8;

async function fingerprintPoints(
  services: Pick<Services, 'storage'>,
  measured: Measured,
  normal: Result | undefined,
): Promise<Point[]> {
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

async function normalPoints(
  { db }: Pick<Services, 'db'>,
  measured: Measured,
  normal: Result | undefined,
): Promise<Point[]> {
  const params = { normal: measured.provenance.normal ?? '' };
  const isDeleted =
    (await namesOfNormals(db, [measured.sample])).size === 0 && measured.sample.normal_id !== null;
  const faults = {
    failed: normal && fromJson(normal.analysis.qc_summary).verdict === 'fail',
    deleted: isDeleted,
  };
  return Object.entries(faults).flatMap(([subject, holds]): Point[] =>
    holds
      ? [
          {
            kind: 'normal',
            subject,
            level: 'limitation',
            text: { key: `pairs:point.normal.${subject}`, params },
          },
        ]
      : [],
  );
}

/** Every tumour has normal cells in it, and so all of its person's variants. */
async function exchangePoints(context: VariantReader, measured: Measured): Promise<Point[]> {
  const countOf = async (filter: string) =>
    (
      await queryVariants(context, measured, new Selection(measured, { filter }).withDeclined(), {
        offset: 0,
        limit: 1,
        isPlain: true,
      })
    ).count;
  const calls = await countOf('has ab and flags = only_in_normal and ab < 0.01 and read_depth >= 20');
  if (calls <= (await countOf('has ab and filter = PASS'))) return [];
  return [
    {
      kind: 'pair_exchanged',
      level: 'limitation',
      text: { key: 'pairs:point.exchanged', params: { calls } },
    },
  ];
}

async function unusedNormalPoints({ db }: Pick<Services, 'db'>, measured: Measured): Promise<Point[]> {
  if (measured.sample.normal_id !== null || measured.qc.total_reads === null) return [];
  const tumours = (await membersOf(db, measured)).map(({ sample }) => sample);
  const normals = await namesOfNormals(db, tumours);
  const [normal] = normals.values();
  if (normal === undefined || normals.has(measured.sample.id)) return [];
  return [
    { kind: 'normal_unused', level: 'limitation', text: { key: 'pairs:point.unused', params: { normal } } },
  ];
}

export async function pairPoints(context: VariantReader, { measured }: ReportFacts): Promise<Point[]> {
  if (!measured) return [];
  if (!measured.analysis.is_paired) return unusedNormalPoints(context, measured);
  const unknown = await unknownOriginPoints(context, measured);
  if (measured.analysis.normal_id === null) return unknown;
  const normal = await normalResultOf(context.db, measured);
  return [
    ...(await fingerprintPoints(context, measured, normal)),
    ...(await normalPoints(context, measured, normal)),
    ...(await exchangePoints(context, measured)),
    ...unknown,
  ];
}
