import { once } from 'node:events';
import type { Series, SeriesPoint } from '../../../core/contract/series.js';
import { LIKELY_SOMATIC } from '../../../core/filter/presets.js';
import { formatVariant } from '../../../core/format/variant-cell.js';
import { isInherited } from '../../../core/variants/origin.js';
import { hasPlace, type PlacedRow, type VariantRow } from '../../../core/variants/variant.js';
import type { KnownCount } from '../../../genomics/calling/known.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { fromJson } from '../../platform/database/values.js';
import { type AnalysedSample, readsRemovedOf } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { countsIn, type Wait } from './counts.js';
import { dateOf, membersOf } from './members.js';

/** Beside those that a report includes: so many of each sample's, the commonest first. */
const MAX_UNREPORTED = 25;
/** A request waits so long for counts, which go on without it. */
const PATIENCE_MS = 10_000;
/** These filters say only that there is little of it. */
const WEAK = /^((low_quality|low_fraction)(&|$))+$/;

function rowsOf(
  context: VariantReader,
  member: AnalysedSample,
  filter: string,
  limit: number,
  ids?: string[],
) {
  const selection = new Selection(member, { filter, ordering: ['-ab'] });
  return queryVariants(context, member, selection, { offset: 0, limit, ids, isPlain: true });
}

/** What is inherited, secondary or refuted is no mark of the tumour. */
async function reportedIn(context: VariantReader, member: AnalysedSample): Promise<PlacedRow[]> {
  const remarks = await context.db
    .selectFrom('variant_remarks')
    .select(['variant_key', 'remarks'])
    .where('sample_id', '=', member.sample.id)
    .execute();
  const setAside = remarks.flatMap(({ variant_key, remarks }) => {
    const { is_secondary, confirmation } = fromJson(remarks);
    return is_secondary || confirmation === 'not_confirmed' ? variant_key : [];
  });
  const { rows } = await rowsOf(context, member, 'in_report = true', member.run.variants_count);
  return rows.filter(hasPlace).filter((row) => !isInherited(row) && !setAside.includes(row.id));
}

function stateOf(call: VariantRow | undefined, count: KnownCount | undefined): SeriesPoint['state'] {
  const filter = call?.filter ?? 'PASS';
  if (call && filter === 'PASS') return 'detected';
  if (call && (count?.isDetected ?? true) && !WEAK.test(filter)) return 'doubtful';
  if (count?.isDetected) return 'detected';
  // With no reads to count, as in an imported VCF, the lack of a call says nothing.
  return count?.limit == null ? 'not_assessed' : 'not_detected';
}

function pointOf(
  sample_id: number,
  call: VariantRow | undefined,
  count: KnownCount | undefined,
): SeriesPoint {
  const state = stateOf(call, count);
  const is_called = call !== undefined && (call.filter ?? 'PASS') === 'PASS';
  const limit = count?.limit ?? null;
  if (count && !is_called) {
    const { carriers, depth } = count;
    return {
      sample_id,
      state,
      is_called,
      limit,
      allele_depth: carriers,
      read_depth: depth,
      ab: depth > 0 ? Number((carriers / depth).toPrecision(4)) : null,
    };
  }
  const { allele_depth = null, read_depth = null, ab = null } = call ?? {};
  return { sample_id, state, is_called, limit, allele_depth, read_depth, ab };
}

async function tabulate(
  context: VariantReader,
  members: AnalysedSample[],
  { reported, others = [] }: { reported: PlacedRow[][]; others?: PlacedRow[] },
  wait: Wait,
): Promise<Omit<Series, 'left_out'>> {
  const variants = [...new Map([...reported.flat(), ...others].map((row) => [row.id, row])).values()];
  const ids = variants.map(({ id }) => id);
  const columns: SeriesPoint[][] = [];
  for (const member of variants.length > 0 ? members : []) {
    const { id, project_id } = member.sample;
    context.accessed.samples.set(id, project_id);
    const { rows } = await rowsOf(context, member, '', member.run.variants_count, ids);
    const counts = await countsIn(context, member, variants, wait);
    columns.push(
      variants.map((variant) => {
        const point = pointOf(
          id,
          rows.find((row) => row.id === variant.id),
          counts?.[variant.id],
        );
        return counts || point.is_called ? point : { ...point, state: 'pending' };
      }),
    );
  }
  return {
    samples: members.map(({ sample, ...result }) => ({
      id: sample.id,
      name: sample.name,
      date: dateOf(sample),
      material: patientOf(sample).material,
      reads_removed: readsRemovedOf(result) ?? undefined,
    })),
    variants: variants.map((variant, at) => ({
      id: variant.id,
      name: [formatVariant(variant), variant.protein].filter(Boolean).join(' '),
      reported_in: members.flatMap(({ sample }, index) =>
        reported[index]!.some(({ id }) => id === variant.id) ? sample.id : [],
      ),
      points: columns.map((column) => column[at]!),
    })),
  };
}

async function reportedInEach(context: VariantReader, members: AnalysedSample[]): Promise<PlacedRow[][]> {
  const reported: PlacedRow[][] = [];
  for (const member of members) reported.push(await reportedIn(context, member));
  return reported;
}

export async function seriesOf(context: VariantReader, own: AnalysedSample): Promise<Series> {
  const members = await membersOf(context.db, own);
  const reported = await reportedInEach(context, members);
  const others: PlacedRow[] = [];
  let left_out = 0;
  for (const member of members) {
    const { rows, count } = await rowsOf(
      context,
      member,
      `has pos and in_report = false and ${LIKELY_SOMATIC}`,
      MAX_UNREPORTED,
    );
    others.push(...rows.filter(hasPlace));
    left_out += count - rows.length;
  }
  const timeIsUp = once(AbortSignal.timeout(PATIENCE_MS), 'abort').then(() => undefined);
  const wait: Wait = (counting) => Promise.race([counting, timeIsUp]);
  return { ...(await tabulate(context, members, { reported, others }, wait)), left_out };
}

/** For a report: this sample and those before it, with what their reports include. Null if there is nothing to follow. */
export async function reportedSeriesOf(context: VariantReader, own: AnalysedSample): Promise<Series | null> {
  const all = await membersOf(context.db, own);
  const members = all.slice(0, all.indexOf(own) + 1);
  const reported = members.length > 1 ? await reportedInEach(context, members) : [];
  if (reported.flat().length === 0) return null;
  return { ...(await tabulate(context, members, { reported }, (counting) => counting)), left_out: 0 };
}

/** Of these variants, those that a pair of the same patient has shown to be inherited. */
export async function inheritedInSeries(
  context: VariantReader,
  own: AnalysedSample,
  ids: string[],
): Promise<Set<string>> {
  const inherited = new Set<string>();
  const pairs =
    ids.length > 0 ? (await membersOf(context.db, own)).filter(({ analysis }) => analysis.is_paired) : [];
  for (const pair of pairs) {
    const page = { offset: 0, limit: pair.run.variants_count, ids, isPlain: true };
    const { rows } = await queryVariants(context, pair, new Selection(pair, {}).withDeclined(), page);
    for (const row of rows.filter(isInherited)) inherited.add(row.id);
  }
  return inherited;
}
