import type { CallerEvidence } from '../../../core/variants/variant.js';
import { infoValue, numberOrNull, splitAt, type SampleFields, type VcfRecord } from './record.js';

/** The reads behind one allele. Null is unknown, never zero. */
export type ReadSupport = Pick<CallerEvidence, 'read_depth' | 'allele_depth' | 'ab'>;

/** The reads with the allele, and with any allele that the caller counted. */
interface Counts {
  allele: number | null;
  counted: number | null;
}

/** Some callers write -1 for a count that they do not have. */
function count(text: string | undefined): number | null {
  const value = numberOrNull(text);
  return value !== null && value >= 0 ? Math.round(value) : null;
}

const counts = (text: string | undefined) => (text === undefined ? [] : splitAt(text, ',').map(count));

function sum(values: (number | null | undefined)[]): number | null {
  let total = 0;
  for (const value of values) {
    if (value == null) return null;
    total += value;
  }
  return values.length > 0 ? total : null;
}

/** `altIndex` is 0 for the first ALT. Each caller's way is recognised by its fields, not by its name. */
function sampleCounts({ alts }: VcfRecord, field: SampleFields, altIndex: number): Counts {
  const depths = counts(field('AD'));
  if (depths.length === alts.length + 1)
    return { allele: depths[altIndex + 1] ?? null, counted: sum(depths) };

  // VarScan's AD, freebayes's AO, Platypus's NV and VarDict's VD leave out the reference.
  const altOnly = [depths, ...['AO', 'NV', 'VD'].map((key) => counts(field(key)))].find(
    ({ length }) => length === alts.length,
  );
  if (altOnly)
    return {
      allele: altOnly[altIndex] ?? null,
      counted: sum([count(field('RO') ?? field('RD')), ...altOnly]),
    };

  // Strelka2's somatic counts come in two tiers, of which the first is the strict one.
  const firstTier = (key: string) => counts(field(key))[0] ?? null;
  if (field('TIR')) return { allele: firstTier('TIR'), counted: sum(['TAR', 'TIR'].map(firstTier)) };
  if (field(`${alts[altIndex]}U`))
    return { allele: firstTier(`${alts[altIndex]}U`), counted: sum(['AU', 'CU', 'GU', 'TU'].map(firstTier)) };

  // Manta counts spanning pairs and split reads, each as reference, then alternative.
  const spanning = ['PR', 'SR'].map((key) => counts(field(key))).filter(({ length }) => length === 2);
  if (spanning.length > 0)
    return { allele: sum(spanning.map((pair) => pair[1])), counted: sum(spanning.flat()) };
  return strandCounts(alts, field('DP4'));
}

/** DP4 is reference forward and reverse, then all other alleles forward and reverse. */
function strandCounts(alts: string[], dp4: string | undefined): Counts {
  const strands = counts(dp4);
  return { allele: alts.length === 1 ? sum(strands.slice(2)) : null, counted: sum(strands) };
}

function statedFraction({ alts }: VcfRecord, field: SampleFields, altIndex: number): number | null {
  const percent = numberOrNull(field('FREQ')?.replace(',', '.').replace('%', ''));
  if (percent !== null) return percent / 100;
  const stated = field('AF') ?? field('VAF') ?? field('VF') ?? '';
  // One allele cannot have the two fractions 0 and 25.
  const hasDecimalComma = alts.length === 1 && /^[01],\d\d+$/.test(stated);
  return numberOrNull(hasDecimalComma ? stated.replace(',', '.') : stated.split(',')[altIndex]);
}

/**
 * Ion Torrent's caller decides by its counts in flow space. Its DP and AO are the raw pileup, in which a true indel
 * may have no read. Strelka2's FDP is another thing, and has no FAO beside it.
 */
function flowCounts({ alts }: VcfRecord, field: SampleFields, altIndex: number): Counts | undefined {
  const flows = counts(field('FAO'));
  const allele = flows.length === alts.length ? flows[altIndex] : null;
  if (allele == null) return undefined;
  return { allele, counted: count(field('FDP')) ?? sum([count(field('FRO')), ...flows]) };
}

/** The reads that the caller could give to any allele, which may be far fewer than its depth. */
export function informativeReads(record: VcfRecord, field: SampleFields): number | null {
  return (flowCounts(record, field, 0) ?? sampleCounts(record, field, 0)).counted;
}

/** `field` is null in a file without samples. INFO's depths are used only where they can be nobody else's. */
export function readSupport(record: VcfRecord, field: SampleFields | null, altIndex: number): ReadSupport {
  const isAlone = record.samples.length <= 1;
  const flow =
    (field && flowCounts(record, field, altIndex)) ??
    (isAlone ? flowCounts(record, (key) => infoValue(record, key), altIndex) : undefined);
  let found = flow ?? (field ? sampleCounts(record, field, altIndex) : { allele: null, counted: null });
  if (found.allele === null && isAlone) found = strandCounts(record.alts, infoValue(record, 'DP4'));
  const { allele, counted } = found;

  const stated = field && (count(field('DP') ?? field('DPI')) ?? counts(field('NR'))[altIndex]);
  const known = flow?.counted ?? stated ?? counted ?? (isAlone ? count(infoValue(record, 'DP')) : null);
  // Depth and allele counts pass different filters in some callers; a balance must not exceed 1.
  const depth = known === null ? null : Math.max(known, allele ?? 0);
  const balance =
    allele !== null && depth ? allele / depth : field && statedFraction(record, field, altIndex);
  return {
    read_depth: depth,
    allele_depth: allele,
    ab: balance === null ? null : Math.round(balance * 10_000) / 10_000,
  };
}
