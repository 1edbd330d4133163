/** How often a read's UMI has one given wrong base, from PCR and sequencing together. It errs on the high side. */
const MISCOPY_RATE = 1e-3;
/** A UMI with more unread bases names no molecule. */
const MAX_UNREAD_BASES = 3;
const BASES = ['A', 'C', 'G', 'T'];

export const isReadable = (umi: string): boolean =>
  !umi.includes('N') || umi.split('N').length - 1 <= MAX_UNREAD_BASES;

function* neighboursOf(umi: string): Iterable<string> {
  for (let at = 0; at < umi.length; at++)
    for (const base of BASES) if (base !== umi[at]) yield umi.slice(0, at) + base + umi.slice(at + 1);
}

function readingsOf(umi: string): string[] {
  return umi.includes('N') ? BASES.flatMap((base) => readingsOf(umi.replace('N', base))) : [umi];
}

function areNeighbours(one: string, other: string): boolean {
  let differences = 0;
  for (let at = 0; at < one.length && differences < 2; at++) if (one[at] !== other[at]) differences++;
  return differences === 1 && one.length === other.length;
}

/**
 * Parts the UMIs seen at one place into molecules, given the reads of each. Each list starts with the true UMI.
 *
 * A UMI is a miscopy of one a base away if it has at most about half its reads (the directional rule of UMI-tools),
 * and if a miscopy is likelier than a second molecule. Without that test, short or crowded UMIs would run together.
 */
export function mergeMiscopies(reads: ReadonlyMap<string, number>): string[][] {
  if (reads.size === 1) return [[...reads.keys()]];
  const readsOf = (umi: string) => reads.get(umi) ?? 0;
  const byReads = (a: string, b: string) => readsOf(b) - readsOf(a) || (a < b ? -1 : 1);
  const umis = [...reads.keys()].sort(byReads);
  const whole = umis.filter((umi) => !umi.includes('N'));
  const meanReads = umis.reduce((sum, umi) => sum + readsOf(umi), 0) / umis.length;
  const isMiscopy = (copy: string, source: string) => {
    // An error of an early cycle is in many reads: in n of them with a chance that falls as the square of n.
    const byError = (readsOf(source) * MISCOPY_RATE) / readsOf(copy) ** 2;
    const byChance = (whole.length - 1) / BASES.length ** copy.length / meanReads;
    return readsOf(source) >= 2 * readsOf(copy) - 1 && byError > byChance;
  };

  const families = new Map<string, string[]>();
  const place = (umi: string, sources: string[]) => {
    const family = families.get(sources.sort(byReads)[0] ?? umi) ?? [];
    family.push(umi);
    families.set(umi, family);
  };
  for (const umi of whole) {
    const near =
      families.size > BASES.length * umi.length
        ? [...neighboursOf(umi)].filter((other) => families.has(other))
        : [...families.keys()].filter((other) => areNeighbours(umi, other));
    place(
      umi,
      near.filter((source) => isMiscopy(umi, source)),
    );
  }
  for (const umi of umis.filter((each) => each.includes('N')))
    place(
      umi,
      readingsOf(umi).filter((reading) => families.has(reading)),
    );
  return [...new Set(families.values())];
}
