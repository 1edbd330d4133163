// Which of a report's findings share a gene, and on which of its copies they lie.
import { hasPlace, type VariantRow } from '../../../core/variants/variant.js';
import { phaseOf, type Phase } from '../../../genomics/inheritance/phase.js';
import { genesOf, type Finding } from './finding.js';

const WHOLE_GENOTYPES = ['hom', 'hemi', 'homoplasmic'];

export const geneOf = (finding: Finding): string | undefined => genesOf(finding)[0];

export const zygosityOf = (finding: Finding): string | null =>
  'row' in finding ? finding.row.hz : finding.zygosity;

export const isOnEveryCopy = (finding: Finding): boolean =>
  WHOLE_GENOTYPES.includes(zygosityOf(finding) ?? '');

const changeOf = (finding: Finding) => ('row' in finding ? finding.row.cdna : finding.change)?.toLowerCase();

/** Another method's finding may only repeat a call. */
const isRepeat = (a: Finding, b: Finding) => !('row' in a && 'row' in b) && changeOf(a) === changeOf(b);

/** What is left inside a deletion of one copy is the other copy, and so looks homozygous. */
function isOpposite(deletion: VariantRow, other: VariantRow): boolean {
  if (!hasPlace(deletion) || !hasPlace(other)) return false;
  const { chrom, pos, ref, alt, end, hz } = deletion;
  const isDeletion = /^<(DEL|CN[01]>)/.test(alt) || (!alt.startsWith('<') && alt.length < ref.length);
  const isInside = other.chrom === chrom && other.pos > pos && other.pos <= (end ?? pos + ref.length - 1);
  return isDeletion && hz === 'het' && isInside && (other.hz === 'hom' || other.hz === 'hemi');
}

/** Null where the two are not alleles of one gene that could lie on different copies. */
export function phaseBetween(a: Finding, b: Finding): Phase | null {
  if (a === b || isRepeat(a, b) || !genesOf(a).some((gene) => genesOf(b).includes(gene))) return null;
  const rows = 'row' in a && 'row' in b ? ([a.row, b.row] as const) : null;
  if (rows && (isOpposite(rows[0], rows[1]) || isOpposite(rows[1], rows[0]))) return 'trans';
  if ([a, b].some((finding) => (zygosityOf(finding) ?? 'het') !== 'het')) return null;
  return rows ? phaseOf(...rows) : 'unknown';
}
