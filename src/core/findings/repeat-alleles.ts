// How the alleles of a tandem repeat are written: `CAG[17]/CAG[22]`, with `?` for one that was not measured.

/** So many units of each motif. N stands for bases of no motif that the caller knew. */
export type RepeatAllele = { motif: string; units: number }[];

export const unitsOf = (allele: RepeatAllele): number => allele.reduce((sum, { units }) => sum + units, 0);

function printAllele(allele: RepeatAllele | null): string {
  if (!allele) return '?';
  const present = unitsOf(allele) > 0 ? allele.filter(({ units }) => units > 0) : allele.slice(0, 1);
  return present.map(({ motif, units }) => `${motif}[${units}]`).join('');
}

export const printRepeatAlleles = (alleles: (RepeatAllele | null)[]): string =>
  alleles.map(printAllele).join('/');

export function parseRepeatAlleles(text: string): (RepeatAllele | null)[] {
  return text.split('/').map((allele) => {
    const runs = [...allele.matchAll(/([A-Z]+)\[(\d+)]/g)];
    return runs.length > 0 ? runs.map(([, motif = '', units]) => ({ motif, units: Number(units) })) : null;
  });
}

/** The counts are part of the key, so that a class given to one length never passes to another. */
export const repeatAlt = (alleles: (RepeatAllele | null)[]): string =>
  `<STR:${alleles.map((allele) => allele?.map(({ units }) => units).join('_') ?? 'NA').join(':')}>`;

export const isRepeatAlt = (alt: string): boolean => alt.startsWith('<STR:');
