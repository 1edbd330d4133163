// VCF 4.5 lets a sample give its values only for the ALT alleles that it lists in LAA. Hail's LA also lists the 0.
import type { SampleFields } from './record.js';

export const LOCAL_ALLELE_KEYS = ['LAA', 'LA'];

/** The record's allele number of each local allele, the reference first; undefined if the list cannot be right. */
function localAlleles(field: SampleFields, altCount: number): number[] | undefined {
  const listed = (field('LAA') ?? field('LA'))?.split(',').map(Number) ?? [];
  const alleles = listed[0] === 0 ? listed : [0, ...listed];
  const isAllele = (allele: number) => Number.isInteger(allele) && allele >= 0 && allele <= altCount;
  return alleles.every(isAllele) && new Set(alleles).size === alleles.length ? alleles : undefined;
}

/** An allele that is not local was not seen in the sample. */
function spread(local: string | undefined, alleles: number[], altCount: number): string[] | undefined {
  const values = local?.split(',');
  if (values?.length !== alleles.length) return undefined;
  const all = new Array<string>(altCount + 1).fill('0');
  alleles.forEach((allele, at) => (all[allele] = values[at]!));
  return all;
}

/** Answers GT, AD and AF from LGT, LAD and LAF, so that nothing else need know of local alleles. */
export function withLocalAlleles(field: SampleFields, altCount: number): SampleFields {
  const alleles = localAlleles(field, altCount);
  return (key) => {
    const stated = field(key);
    if (stated !== undefined && /[^.,]/.test(stated)) return stated;
    // A number with no allele is left for the reader of genotypes to refuse.
    if (key === 'GT')
      return field('LGT')?.replace(/\d+/g, (local) => String(alleles?.[Number(local)] ?? '?'));
    if (!alleles) return stated;
    if (key === 'AD') return spread(field('LAD'), alleles, altCount)?.join();
    if (key === 'AF') return spread(field('LAF'), alleles.slice(1), altCount)?.slice(1).join();
    return stated;
  };
}
