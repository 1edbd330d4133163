// Which of a tumour type's actionable places had no variant, and down to what fraction.
import { printFilter } from '../../../core/filter/print.js';
import { biomarkerOf } from '../../../core/findings/biomarker.js';
import { hasPlace, type VariantRow, canonicalContig, type Allele } from '../../../core/variants/variant.js';
import {
  actionablePlaces,
  type ActionablePlace,
  type PlaceName,
} from '../../../genomics/classification/actionable-places.js';
import { isOfThisTumour, type Tumour } from '../../../genomics/classification/tumour-evidence.js';
import { isKnownHarmless } from '../../../genomics/classification/tumour-harm.js';
import { LIMITS_FILE, type PlaceLimit } from '../../../pipeline/call/actionable-limits.js';
import { isExamined } from '../../results/coverage/examined-genes.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import { readResultJson, resultFileNames } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import type { Measured } from './content.js';

export interface JudgedPlace extends PlaceName {
  gene: string;
  /** At its worst base. Null where it cannot be called wild type: it was not read well enough for the tumour's content, or a call lies in it. */
  wildType: { depth: number; limit: number } | null;
}

type Change = Allele & { id: string };

/** An insertion or a deletion is stored at its leftmost spelling, and may be named further on. */
const INDEL_SHIFT_BASES = 30;

function limitAt({ gene, spans }: ActionablePlace, limits: PlaceLimit[]): JudgedPlace['wildType'] {
  const own = limits.filter(({ chrom }) => canonicalContig(chrom) === gene.chrom);
  const worst = { depth: Infinity, limit: 0 };
  for (const { start, end } of spans) {
    const [best] = own
      .flatMap(({ detection_limit: limit, depth, ...each }) =>
        limit !== null && each.start <= start + 1 && each.end >= end ? { depth, limit } : [],
      )
      .sort((a, b) => a.limit - b.limit);
    if (!best) return null;
    worst.depth = Math.min(worst.depth, best.depth);
    worst.limit = Math.max(worst.limit, best.limit);
  }
  return spans.length > 0 ? worst : null;
}

function touches(row: Change, { gene, spans }: ActionablePlace): boolean {
  if (canonicalContig(row.chrom) !== gene.chrom) return false;
  const last =
    row.end ?? row.pos - 1 + row.ref.length + (row.ref.length === row.alt.length ? 0 : INDEL_SHIFT_BASES);
  return spans.some(({ start, end }) => row.pos <= end && last > start);
}

/** Whatever their filter status. More copies of a whole gene leave its sequence as it is. */
async function changesIn(context: VariantReader, measured: Measured, genes: string[]): Promise<Change[]> {
  if (genes.length === 0) return [];
  const inGenes = printFilter({ kind: 'in', column: 'gene', values: genes });
  const filter = `${inGenes} and (worst_impact >= MODERATE or impact = UNKNOWN or has civic_variants)`;
  const { rows } = await queryVariants(context, measured, new Selection(measured, { filter }), {
    offset: 0,
    limit: measured.run.variants_count,
    isPlain: true,
  });
  const isAmplified = (row: VariantRow) =>
    biomarkerOf(row) === 'amplification' || row.func === 'transcript_amplification';
  return rows.filter(hasPlace).filter((row) => !isKnownHarmless(row) && !isAmplified(row));
}

/**
 * Those with evidence of level A or B in this tumour type; without a known type, of level A in any. One that holds a
 * `reported` finding is left out, and one in `held` has a variant that is known from elsewhere.
 */
export async function judgePlaces(
  context: VariantReader,
  measured: Measured,
  { type, knowledge: { civic = [], types } }: Tumour,
  { reported, held }: { reported: ReadonlySet<string>; held: Change[] },
): Promise<JudgedPlace[]> {
  const isKnownType = type !== null && types.resolve(type) !== undefined;
  const all = await withSampleAnnotator(context, measured.sample, ({ genes, genome }) =>
    Promise.resolve(actionablePlaces(civic, genes, genome)),
  );
  const places = all.filter(
    ({ gene, evidence }) =>
      isExamined(measured.examined, gene.symbol) &&
      evidence.some((each) =>
        isKnownType ? isOfThisTumour({ relation: types.relation(type, each) }) : each.level === 'A',
      ),
  );
  const stored = resultFileNames(measured).includes(LIMITS_FILE)
    ? await readResultJson<PlaceLimit[]>(context, measured, LIMITS_FILE)
    : [];
  const limits = [...stored, ...(measured.qc.hotspots ?? [])];
  const changes = [
    ...held,
    ...(await changesIn(context, measured, [...new Set(places.map(({ gene }) => gene.symbol))])),
  ];
  const firstBase = ({ gene, spans }: ActionablePlace) =>
    (spans[0]?.start ?? 0) * (gene.transcripts[0]?.strand ?? 1);
  return places
    .sort(
      (a, b) =>
        a.gene.symbol.localeCompare(b.gene.symbol) ||
        Number(b.kind === 'coding') - Number(a.kind === 'coding') ||
        firstBase(a) - firstBase(b),
    )
    .flatMap((place) => {
      const calls = changes.filter((row) => touches(row, place));
      if (calls.some(({ id }) => reported.has(id))) return [];
      const { gene, kind, name } = place;
      const measure = calls.length > 0 ? null : limitAt(place, limits);
      // A driver must have been able to show.
      const wildType = measure && measure.limit <= (measured.clonalFraction ?? 0) ? measure : null;
      return { gene: gene.symbol, kind, name, wildType };
    });
}
