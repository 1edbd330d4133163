import {
  alleleNumber,
  hasInfo,
  info,
  rsIds,
  withTerms,
  type AlleleCounts,
  type Hit,
  type SourceReader,
} from './reader.js';

/** The only INFO fields that are read. A download keeps these and drops the other several hundred. */
export const GNOMAD_FIELDS =
  /^((AC|AN|AF|nhomalt|AF_grpmax)(_joint)?|AF_popmax|A[CN]_POPMAX|A[CN]_Adj|AC_Hom|A[CF]_(hom|het))$/;

/** χ² with one degree of freedom at p = 0.0001, the level at which gnomAD 4.1 flags a site. */
const SIGNIFICANT_DEVIANCE = 15.14;
/** With a million alleles, the two sets' different ancestry alone makes most common variants differ significantly. */
const LEAST_RATIO = 2;

interface Frequencies {
  counts: AlleleCounts | undefined;
  overall: number | null;
  highest: number | null;
  homozygotes: number | null;
}

const ratio = (ac: number | null, an: number | null) =>
  ac !== null && an ? Number((ac / an).toPrecision(6)) : null;

/** gnomAD 2 to 4 with its joint and mitochondrial files, and ExAC before it. */
function frequenciesOf(hit: Hit): Frequencies {
  const first = (...keys: string[]) =>
    keys.reduce<number | null>((found, key) => found ?? alleleNumber(hit, key), null);
  const anText = info(hit, 'AN_Adj') ?? info(hit, 'AN') ?? info(hit, 'AN_joint');
  const an = anText === null ? null : Number(anText);
  const homoplasmic = first('AC_hom');
  const ac = homoplasmic === null ? first('AC_Adj', 'AC', 'AC_joint') : homoplasmic + (first('AC_het') ?? 0);
  const overall = (info(hit, 'AC_Adj') === null ? first('AF', 'AF_joint') : null) ?? ratio(ac, an);
  const groupMaximum =
    first('AF_grpmax', 'AF_popmax') ?? (info(hit, 'AN') === null ? first('AF_grpmax_joint') : null);
  return {
    counts: ac !== null && an ? { ac, an } : undefined,
    overall,
    highest: groupMaximum ?? ratio(first('AC_POPMAX'), first('AN_POPMAX')) ?? overall,
    homozygotes: first('nhomalt', 'nhomalt_joint', 'AC_Hom') ?? homoplasmic,
  };
}

function gnomadReader(
  kind: 'gnomad_genomes' | 'gnomad_exomes',
  prefix: 'gnomad_g' | 'gnomad_e',
): SourceReader {
  const [max, af, hom, filter] = [
    `${prefix}_max`,
    `${prefix}_af`,
    `${prefix}_hom`,
    `${prefix}_filter`,
  ] as const;
  return {
    isExhaustive: true,
    open(layout) {
      if (!hasInfo(layout, 'AF', 'AF_joint', 'AF_hom', 'AC')) return undefined;
      return (target, hit) => {
        const { row } = target;
        const { counts, overall, highest, homozygotes } = frequenciesOf(hit);
        row.dbsnp = withTerms(row.dbsnp, rsIds(hit.cells[2]));
        // Of two records that normalise to one allele, the commoner stands.
        if ((row[af] ?? -1) > (overall ?? 0)) return;
        row[max] = highest;
        row[af] = overall;
        row[hom] = homozygotes;
        row[filter] = hit.cells[6] === '.' ? null : withTerms(null, hit.cells[6]!.split(';'));
        target.counts = { ...target.counts, [kind]: counts };
      };
    },
  };
}

export const GNOMAD_GENOMES = gnomadReader('gnomad_genomes', 'gnomad_g');
export const GNOMAD_EXOMES = gnomadReader('gnomad_exomes', 'gnomad_e');

/** Whether two frequencies are at least twofold apart, and more than chance allows by a G-test. */
export function areDiscordant(a: AlleleCounts, b: AlleleCounts): boolean {
  const [first, second] = [a.ac / a.an, b.ac / b.an];
  if (Math.max(first, second) < LEAST_RATIO * Math.min(first, second)) return false;
  const pooled = (a.ac + b.ac) / (a.an + b.an);
  const term = (seen: number, expected: number) => (seen > 0 ? 2 * seen * Math.log(seen / expected) : 0);
  const deviance = ({ ac, an }: AlleleCounts) => term(ac, an * pooled) + term(an - ac, an * (1 - pooled));
  return deviance(a) + deviance(b) > SIGNIFICANT_DEVIANCE;
}
