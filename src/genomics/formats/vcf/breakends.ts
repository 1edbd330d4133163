// A junction has two ends, and either may break a gene. Some files write only one.
import { groupBy } from '../../../core/group-by.js';
import { canonicalContig, type Call } from '../../../core/variants/variant.js';
import { infoValue, numberOrNull, type VcfRecord } from './record.js';

const BREAKEND = /^([A-Z]*)([[\]])(.+):(\d+)[[\]]([A-Z.]*)$/i;

/** Callers place the two records of a junction apart by its homology or its uncertainty. */
const MATE_WINDOW = 1000;

export interface Mate {
  chrom: string;
  pos: number;
}

export function mateOf(alt: string): Mate | undefined {
  const [, , , chrom, pos] = BREAKEND.exec(alt) ?? [];
  return chrom ? { chrom, pos: Number(pos) } : undefined;
}

export const withMateContig = (alt: string, chrom: string): string =>
  alt.replace(/([[\]]).+:(?=\d+[[\]])/, (_, bracket: string) => `${bracket}${chrom}:`);

function printBreakend(base: string, keepsLeft: boolean, mate: Mate, mateKeepsLeft: boolean): string {
  const bracket = mateKeepsLeft ? ']' : '[';
  const joined = `${bracket}${mate.chrom}:${mate.pos}${bracket}`;
  return keepsLeft ? base + joined : joined + base;
}

/** The ALT of a symbolic record whose END lies on another contig, CHR2. Delly's CT says how the two are joined. */
export function translocationAlt(record: VcfRecord): string | undefined {
  const chrom = infoValue(record, 'CHR2');
  const pos = numberOrNull(
    infoValue(record, 'POS2') ?? infoValue(record, 'END2') ?? infoValue(record, 'END'),
  );
  if (!chrom || pos === null || canonicalContig(chrom) === canonicalContig(record.chrom)) return undefined;
  const ends = infoValue(record, 'CT') ?? '3to5';
  return printBreakend(record.ref[0]!, !ends.startsWith('5'), { chrom, pos }, ends.endsWith('3'));
}

/** The other end of each junction of which `calls` have only one. */
export function missingMates(calls: Call[], baseAt: (place: Mate) => string | undefined): Call[] {
  const windowOf = (pos: number) => Math.floor(pos / MATE_WINDOW);
  const keyOf = (own: Mate, window: number, other: Mate) => `${own.chrom} ${window} ${other.chrom}`;
  const written = groupBy(calls, (call) => keyOf(call, windowOf(call.pos), mateOf(call.alt)!));
  const isNear = (a: Mate, b: Mate) => Math.abs(a.pos - b.pos) <= MATE_WINDOW;

  return calls.flatMap((call) => {
    const mate = mateOf(call.alt)!;
    const base = baseAt(mate);
    const hasRecord = [-1, 0, 1]
      .flatMap((step) => written.get(keyOf(mate, windowOf(mate.pos) + step, call)) ?? [])
      .some((other) => other !== call && isNear(other, mate) && isNear(mateOf(other.alt)!, call));
    if (hasRecord || !base) return [];
    const [, before, bracket] = BREAKEND.exec(call.alt)!;
    const alt = printBreakend(base, bracket === ']', call, before !== '');
    return { ...call, ...mate, ref: base, alt, end: null };
  });
}
