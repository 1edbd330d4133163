// The columns of a repeat: which known locus it is, and what that locus's thresholds say of it.
import type { Reference } from '../../core/analysis/reference.js';
import { parseRepeatAlleles, unitsOf } from '../../core/findings/repeat-alleles.js';
import type { RepeatVerdict } from '../../core/findings/repeat.js';
import type { Impact } from '../../core/variants/columns.js';
import type { CalledAllele } from '../../core/variants/variant.js';
import { isOfOtherMotif, isOpenAbove, judgeRepeat, mayBe } from '../classification/repeat.js';
import { loadTable } from '../sources/gene-sources.js';
import { withTerms, type Annotated } from '../sources/reader.js';
import { readRepeatLoci, type RepeatLocus, type UnitRange } from '../sources/tables/repeat-loci.js';

/** By these the presets keep a repeat or drop it. */
const IMPACTS: Record<RepeatVerdict, Impact> = {
  normal: 'MODIFIER',
  no_thresholds: 'MODIFIER',
  unjudged: 'MODERATE',
  not_measured: 'MODERATE',
  intermediate: 'MODERATE',
  uncertain: 'MODERATE',
  carrier: 'HIGH',
  pathogenic: 'HIGH',
};

/** With no thresholds, a repeat that has gained so much is still for a person to judge. */
const NOTABLE_GAIN_BASES = 60;

const printRange = (range: UnitRange | undefined): string | null =>
  range ? [...new Set([range.min, range.max])].join('–') : null;

function printPathogenic(locus: RepeatLocus): string | null {
  const { normal, pathogenic, pathogenicMotifs } = locus;
  if (!pathogenic) return null;
  const isEitherWay = normal && pathogenic.min < normal.min && isOpenAbove(locus);
  const above = isEitherWay ? `≠${printRange(normal)}` : `≥${pathogenic.min}`;
  const units = isOpenAbove(locus) ? above : printRange(pathogenic);
  return isOfOtherMotif(locus) ? `${units} ${pathogenicMotifs.join(', ')}` : units;
}

export class Repeats {
  private constructor(
    private readonly assembly: string,
    /** Undefined where no table of them is loaded. */
    private readonly loci: RepeatLocus[] | undefined,
  ) {}

  static async open({ assembly, sources }: Reference, home?: string): Promise<Repeats> {
    return new Repeats(assembly, await loadTable(sources, 'repeats', readRepeatLoci, home));
  }

  /** By its place, or else by its name. A neighbouring repeat of another motif is not that locus. */
  locusOf(contig: string, { pos, end, repeat_locus, repeat_alleles }: CalledAllele): RepeatLocus | undefined {
    const motifs = parseRepeatAlleles(repeat_alleles ?? '').flatMap((allele) => allele ?? []);
    const alike = (this.loci ?? []).filter((locus) => locus.contig === contig);
    const sharedBases = ({ places }: RepeatLocus) => {
      const span = places[this.assembly as 'GRCh38' | 'GRCh37'] ?? places.own;
      return span ? Math.min(span.end, end ?? pos) - Math.max(span.start, pos) : 0;
    };
    const hasMotif = ({ referenceMotifs, pathogenicMotifs }: RepeatLocus) =>
      motifs.some(({ motif }) => mayBe(motif, [...referenceMotifs, ...pathogenicMotifs]));
    const [placed] = alike
      .filter((locus) => sharedBases(locus) > (hasMotif(locus) ? 0 : ((end ?? pos) - pos) / 2))
      .sort((a, b) => sharedBases(b) - sharedBases(a));
    const named = alike.filter(
      (locus) => [locus.id, locus.gene].includes(repeat_locus ?? '') && hasMotif(locus),
    );
    return placed ?? (named.length === 1 ? named[0] : undefined);
  }

  annotate(target: Annotated, locus: RepeatLocus | undefined): void {
    const { allele: call, row } = target;
    const ranges = call.repeat_range?.split('/') ?? [];
    const alleles = parseRepeatAlleles(call.repeat_alleles ?? '').map(
      (allele, at) => allele && { allele, most: Number(ranges[at]?.split('-')[1] ?? unitsOf(allele)) },
    );
    const referenceBases = (call.end ?? call.pos) - call.pos;
    const judged = locus && judgeRepeat(locus, alleles, referenceBases);
    const isMuchLonger = alleles.some(
      (each) => each && each.most * each.allele[0]!.motif.length - referenceBases >= NOTABLE_GAIN_BASES,
    );
    let verdict = judged?.verdict ?? 'no_thresholds';
    if (verdict === 'no_thresholds' && (isMuchLonger || !this.loci)) verdict = 'unjudged';
    // A length that too few reads stand behind excludes nothing.
    if (verdict === 'normal' && (call.filter ?? 'PASS') !== 'PASS') verdict = 'not_measured';
    row.repeat_verdict = verdict;
    row.impact = row.worst_impact = IMPACTS[verdict];
    if (!locus) return;
    row.gene ??= locus.gene;
    row.genes = withTerms(row.genes, [locus.gene]);
    row.repeat_disease = locus.disease || null;
    row.repeat_normal = printRange(locus.normal);
    row.repeat_intermediate = printRange(locus.intermediate);
    row.repeat_pathogenic = printPathogenic(locus);
    // Two pathogenic alleles are seldom of one length.
    if (judged?.isBiallelic) target.allele = { ...call, hz: 'hom' };
  }
}
