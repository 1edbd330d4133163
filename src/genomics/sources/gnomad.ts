import { splitAt } from '../formats/vcf/record.js';
import type { Genome } from '../genome.js';
import { sexSpecificRegions } from '../sex-chromosomes.js';
import { filteringFrequency } from './filtering-frequency.js';
import {
  alleleNumber,
  hasInfo,
  info,
  rsIds,
  withTerms,
  type AlleleCounts,
  type Annotated,
  type Hit,
  type SourceReader,
} from './reader.js';

/** The only INFO fields that are read. A download keeps these and drops the other several hundred. */
export const GNOMAD_FIELDS =
  /^((A[CNF](_grpmax)?|nhomalt|fafmax_faf95_max)(_joint)?|(A[CNF]|faf95)_popmax|A[CN]_POPMAX|A[CN]_Adj|AC_(Hom|Hemi|male|XY|joint_XY)|A[CF]_(hom|het))$/;

/** χ² with one degree of freedom at p = 0.0001, the level at which gnomAD 4.1 flags a site. */
const SIGNIFICANT_DEVIANCE = 15.14;
/** With a million alleles, the two sets' different ancestry alone makes most common variants differ significantly. */
const LEAST_RATIO = 2;
/** For a file that gives the commonest group's frequency without its counts: a small group's share of all alleles. */
const SMALL_GROUP_SHARE = 0.02;

interface Frequencies {
  counts: AlleleCounts | undefined;
  overall: number | null;
  highest: number | null;
  filtering: number | null;
  homozygotes: number | null;
}

const ratio = (ac: number | null, an: number | null) =>
  ac !== null && an ? Number((ac / an).toPrecision(6)) : null;

function firstOf(hit: Hit, ...keys: string[]): number | null {
  for (const key of keys) {
    const found = alleleNumber(hit, key);
    if (found !== null) return found;
  }
  return null;
}

/** gnomAD's own figure, else one worked out from the counts. `suffix` marks the fields of a joint file. */
function filteringOf(hit: Hit, suffix: string, all: AlleleCounts | undefined, groupMaximum: number | null) {
  const stated = firstOf(hit, `fafmax_faf95_max${suffix}`, 'faf95_popmax');
  if (stated !== null) return stated;
  const groupSize = firstOf(hit, `AN_grpmax${suffix}`, 'AN_popmax', 'AN_POPMAX');
  const groupCount = firstOf(hit, `AC_grpmax${suffix}`, 'AC_popmax', 'AC_POPMAX');
  const an = groupSize ?? (all?.an ?? 0) * SMALL_GROUP_SHARE;
  const ac = groupSize !== null && groupCount !== null ? groupCount : Math.round((groupMaximum ?? 0) * an);
  if (!all && groupSize === null) return null;
  return Math.max(an > 0 ? filteringFrequency({ ac, an }) : 0, all ? filteringFrequency(all) : 0);
}

/** gnomAD counts a male's allele once where he has one copy, so there the males' alleles are the hemizygotes. */
function hemizygotesOf(hit: Hit, { contig, allele }: Annotated, genome: Genome): number | null {
  if (contig !== 'X' && contig !== 'Y') return null;
  const isSingleCopy = sexSpecificRegions(genome, contig).some(
    ({ start, end }) => allele.pos > start && allele.pos <= end,
  );
  return isSingleCopy ? firstOf(hit, 'AC_Hemi', 'AC_XY', 'AC_male', 'AC_joint_XY') : null;
}

/** gnomAD 2 to 4 with its joint and mitochondrial files, and ExAC before it. */
function frequenciesOf(hit: Hit): Frequencies {
  const first = (...keys: string[]) => firstOf(hit, ...keys);
  const anText = info(hit, 'AN_Adj') ?? info(hit, 'AN') ?? info(hit, 'AN_joint');
  const an = anText === null ? null : Number(anText);
  const homoplasmic = first('AC_hom');
  const ac = homoplasmic === null ? first('AC_Adj', 'AC', 'AC_joint') : homoplasmic + (first('AC_het') ?? 0);
  const overall = (info(hit, 'AC_Adj') === null ? first('AF', 'AF_joint') : null) ?? ratio(ac, an);
  const suffix = info(hit, 'AN') === null && info(hit, 'AF') === null ? '_joint' : '';
  const groupMaximum = first('AF_grpmax', 'AF_popmax', `AF_grpmax${suffix}`);
  // GATK's brief copy states only the count and the frequency.
  const total = an ?? (ac && overall ? Math.round(ac / overall) : null);
  const counts = ac !== null && total ? { ac, an: total, isBrief: an === null } : undefined;
  return {
    counts,
    filtering: filteringOf(hit, suffix, counts, groupMaximum),
    overall,
    highest: groupMaximum ?? ratio(first('AC_POPMAX'), first('AN_POPMAX')) ?? overall,
    homozygotes: first('nhomalt', 'nhomalt_joint', 'AC_Hom') ?? homoplasmic,
  };
}

function gnomadReader(
  kind: 'gnomad_genomes' | 'gnomad_exomes',
  prefix: 'gnomad_g' | 'gnomad_e',
): SourceReader {
  const max = `${prefix}_max` as const;
  const af = `${prefix}_af` as const;
  const hom = `${prefix}_hom` as const;
  const filter = `${prefix}_filter` as const;
  const hemi = `${prefix}_hemi` as const;
  const faf = `${prefix}_faf` as const;
  const an = `${prefix}_an` as const;
  return {
    isExhaustive: true,
    open(layout) {
      if (!hasInfo(layout, 'AF', 'AF_joint', 'AF_hom', 'AC')) return undefined;
      return (target, hit, genome) => {
        const { row } = target;
        const { counts, overall, highest, filtering, homozygotes } = frequenciesOf(hit);
        row.dbsnp = withTerms(row.dbsnp, rsIds(hit.cells[2]));
        // A full record stands before a brief one. Of two alike that normalise to one allele, the commoner does.
        const isBrief = counts?.isBrief ?? false;
        const isAlike = row[af] === null || isBrief === (target.counts?.[kind]?.isBrief ?? false);
        if (isAlike ? (row[af] ?? -1) > (overall ?? 0) : isBrief) return;
        row[max] = highest;
        row[af] = overall;
        row[hom] = homozygotes;
        row[hemi] = hemizygotesOf(hit, target, genome);
        row[faf] = filtering;
        row[an] = counts?.an ?? null;
        row[filter] = hit.cells[6] === '.' ? null : withTerms(null, splitAt(hit.cells[6]!, ';'));
        (target.counts ??= {})[kind] = counts;
      };
    },
  };
}

export const GNOMAD_GENOMES = gnomadReader('gnomad_genomes', 'gnomad_g');
export const GNOMAD_EXOMES = gnomadReader('gnomad_exomes', 'gnomad_e');

/** Whether two frequencies are at least twofold apart, and more than chance allows by a G-test. */
export function areDiscordant(a: AlleleCounts, b: AlleleCounts): boolean {
  const first = a.ac / a.an;
  const second = b.ac / b.an;
  if (Math.max(first, second) < LEAST_RATIO * Math.min(first, second)) return false;
  const pooled = (a.ac + b.ac) / (a.an + b.an);
  const term = (seen: number, expected: number) => (seen > 0 ? 2 * seen * Math.log(seen / expected) : 0);
  const deviance = ({ ac, an }: AlleleCounts) => term(ac, an * pooled) + term(an - ac, an * (1 - pooled));
  return deviance(a) + deviance(b) > SIGNIFICANT_DEVIANCE;
}
