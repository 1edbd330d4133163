// A caller and a catalogue may cut one haplotype into alleles differently. Only what points to disease is taken from the
// record of another allele: that a part is benign or common says nothing of the whole.
import { COLUMN_KEYS, COLUMNS, type Column } from '../../core/variants/columns.js';
import type { Allele, Annotation, AnnotationWarning } from '../../core/variants/variant.js';
import { clinvarGroup } from '../classification/clinvar-classes.js';
import { warn, type Annotated } from '../sources/reader.js';

/** A part of the target's allele, or one that it makes with its neighbours. */
export interface RelatedAllele {
  target: Annotated;
  allele: Allele;
}

/** ClinVar's verdict on an allele itself stands over that on its parts. */
export const hasClass = (classes: string | null): boolean =>
  classes !== null && clinvarGroup(classes) !== null;

function weightOf(classes: string | null): number {
  if (classes === null) return 0;
  if (clinvarGroup(classes) === 'pathogenic') return 2;
  // Conflicting classifications, and pathogenic ones of low penetrance.
  return /pathogenic/i.test(classes) ? 1 : 0;
}

/** Whether a related allele's ClinVar classes are shown in place of these. */
export const outweighs = (related: string | null, shown: string | null): boolean =>
  weightOf(related) > weightOf(shown);

const columnsOf = (source: Column['source']) =>
  COLUMN_KEYS.filter((key) => (COLUMNS[key] as Column).source === source) as (keyof Annotation)[];
const CLINVAR_COLUMNS = columnsOf('clinvar');
const HGMD_COLUMNS = columnsOf('hgmd');

export function borrowRecords(row: Annotation, related: Annotation, warning: AnnotationWarning): void {
  const take = (keys: (keyof Annotation)[]) => {
    Object.assign(row, Object.fromEntries(keys.map((key) => [key, related[key]])));
    warn(row, warning);
  };
  if (outweighs(related.clinvar_CLNSIG, row.clinvar_CLNSIG)) take(CLINVAR_COLUMNS);
  if (related.hgmd_effect === 'DM' && row.hgmd_effect !== 'DM') take(HGMD_COLUMNS);
}
