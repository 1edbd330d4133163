// What a sample's GT says: its alleles, their zygosity and their phase.
import type { Zygosity } from '../../../core/variants/columns.js';
import type { SampleFields, VcfRecord } from './record.js';

/** Each copy's allele number, where 0 is the reference; null for a copy that was not called. */
export type Copies = (number | null)[];

export function parseGenotype(text: string): Copies {
  return text
    .replace(/^[/|]/, '')
    .split(/[/|]/)
    .map((copy) => (copy === '.' ? null : /^\d+$/.test(copy) ? Number(copy) : NaN));
}

export const hasGenotypeField = ({ format }: VcfRecord): boolean =>
  format !== null && (format.startsWith('GT:') || /(^|:)L?GT(:|$)/.test(format));

export function zygosity(genotype: Copies, allele: number): Zygosity | null {
  if (genotype.some((copy) => copy !== null && copy !== allele)) return 'het';
  if (genotype.includes(null)) return null;
  return genotype.length === 1 ? 'hemi' : 'hom';
}

/** A mark speaks of the copy after it. The first may be left out, and is then `|` only if all the others are. */
function isPhased(genotype: string, copy: number): boolean {
  const marked = /^[/|]/.test(genotype) ? genotype : (genotype.includes('/') ? '/' : '|') + genotype;
  return marked.match(/[/|]/g)?.[copy] === '|';
}

/** `<contig>:<phase set>:<copy>`. GATK keeps its read-backed phase apart, in PGT and PID. */
export function phaseOf({ chrom }: VcfRecord, field: SampleFields, allele: number): string | null {
  const genotype = field('GT');
  if (genotype?.includes('|')) {
    const copy = parseGenotype(genotype).indexOf(allele);
    if (!isPhased(genotype, copy)) return null;
    const names = field('PSL')?.split(',');
    if (!names) return `${chrom}:${field('PS') ?? 0}:${copy + 1}`;
    // A name in PSL stands for one haplotype, wherever in the genotype it comes.
    const name = names[copy] ?? '.';
    if (name === '.') return null;
    return `${chrom}:${name}:${names.indexOf(name) === names.lastIndexOf(name) ? 1 : copy + 1}`;
  }
  const physical = field('PGT');
  const set = field('PID');
  const copy = physical ? parseGenotype(physical).indexOf(allele) + 1 : 0;
  return set && copy > 0 ? `${chrom}:${parseInt(set, 10)}:${copy}` : null;
}
