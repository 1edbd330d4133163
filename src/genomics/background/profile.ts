// What a sample's reads show at every place of its panel, called or not, in a form that is small and quick to look up.
import { canonicalContig, type Allele } from '../../core/variants/variant.js';
import { firstAbove, IntervalIndex, type Interval } from '../intervals.js';

export const WINDOW_BASES = 16;
const CODES = 1 << 16;

export interface DepthProfile {
  /** On canonical contigs. Laid end to end, each rounded up to whole windows, they number the places. */
  regions: Interval[];
  /** The least depth of each window. */
  depths: Uint32Array;
}

export interface AlleleProfile extends DepthProfile {
  /** Ascending: see `alleleKey`. The other two lists are in their order. */
  keys: Float64Array;
  reads: Uint32Array;
  depthsAtKeys: Uint32Array;
}

export interface AlleleCount {
  reads: number;
  depth: number;
}

export const windowsOf = ({ start, end }: Interval): number => Math.ceil((end - start) / WINDOW_BASES);

export const alleleKey = (place: number, code: number): number => place * CODES + code;
export const placeOfKey = (key: number): number => Math.floor(key / CODES);

/** A substitution's code is its base, as BAM numbers it. A gap's is a hash, and its place the base before it. */
export function gapCode(deleted: number, inserted: string): number {
  let hash = deleted;
  for (const base of inserted) hash = Math.imul(hash + 1, 0x01000193) ^ base.charCodeAt(0);
  return 16 + ((hash >>> 0) % (CODES - 16));
}

/** The stretches whose depth is at least this. */
export function deepRegions({ regions, depths }: DepthProfile, least: number): Interval[] {
  const deep: Interval[] = [];
  let window = 0;
  for (const { chrom, start, end } of regions)
    for (let from = start; from < end; from += WINDOW_BASES) {
      if (depths[window++]! < least) continue;
      const to = Math.min(end, from + WINDOW_BASES);
      const last = deep.at(-1);
      if (last?.chrom === chrom && last.end === from) last.end = to;
      else deep.push({ chrom, start: from, end: to });
    }
  return deep;
}

/** An allele as changes that a read can show one by one. None for one that both removes and adds bases. */
function changesOf({ pos, ref, alt }: Allele): { position: number; code: number }[] {
  if (ref.length === alt.length)
    return [...alt].flatMap((base, at) =>
      base === ref[at] ? [] : { position: pos - 1 + at, code: 1 << 'ACGT'.indexOf(base) },
    );
  const isGap = ref[0] === alt[0] && Math.min(ref.length, alt.length) === 1;
  return isGap ? [{ position: pos - 1, code: gapCode(ref.length - 1, alt.slice(1)) }] : [];
}

/** Gives the function that counts a left-aligned allele's reads, or null where the profile cannot tell. */
export function alleleCounter(profile: AlleleProfile): (allele: Allele) => AlleleCount | null {
  let windows = 0;
  const index = new IntervalIndex(
    profile.regions.map((region) => {
      const first = windows * WINDOW_BASES;
      windows += windowsOf(region);
      return { ...region, first };
    }),
  );
  return (allele) => {
    let rarest: AlleleCount | null = null;
    for (const { position, code } of changesOf(allele)) {
      const [region] = index.overlapping(canonicalContig(allele.chrom), position, position + 1);
      if (!region) return null;
      const place = region.first + position - region.start;
      const at = firstAbove(profile.keys, alleleKey(place, code)) - 1;
      const count =
        profile.keys[at] === alleleKey(place, code)
          ? { reads: profile.reads[at]!, depth: Math.max(profile.reads[at]!, profile.depthsAtKeys[at]!) }
          : { reads: 0, depth: profile.depths[Math.floor(place / WINDOW_BASES)]! };
      if (!rarest || count.reads < rarest.reads) rarest = count;
    }
    return rarest;
  };
}
