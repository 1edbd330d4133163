import { FEWEST_NORMALS, FEWEST_TUMOURS, type TumourSummary } from '../analysis/biomarkers.js';
import type { Message } from '../i18n/translate.js';
import { variantKey, type Allele } from '../variants/variant.js';
import { schemeBySampleType, type FindingKind } from './kind.js';

const BASES = /^[ACGTN]*$/i;

export const isBase = (text: string): boolean => text === 'A' || text === 'C' || text === 'G' || text === 'T';

/** False for `<DEL>`, a breakend, `*` and `.`, which have no sequence to trim or shift. */
export function isSequenceAllele({ ref, alt }: Pick<Allele, 'ref' | 'alt'>): boolean {
  // Most alleles are one base for another, and this is asked of each a dozen times.
  if (isBase(ref) && isBase(alt)) return true;
  return BASES.test(alt) && /^[A-Z]*$/i.test(ref);
}

const shortened = (bases: string) => (bases.length > 12 ? `${bases.slice(0, 6)}…(${bases.length})` : bases);

/** `chr17:43124027 ACT>A`, with long alleles cut short. */
const place = ({ chrom, pos, ref, alt }: Allele): string =>
  `${chrom}:${pos} ${shortened(ref)}>${shortened(alt)}`;

function backgroundScope(tumour: TumourSummary | undefined): Message[] {
  if (!tumour) return [];
  const { background_normals: normals, background_tumours: tumours } = tumour;
  if (normals >= FEWEST_NORMALS)
    return [{ key: 'biomarkers:limits.background.normals', params: { normals } }];
  return [
    {
      key: `biomarkers:limits.background.${tumours >= FEWEST_TUMOURS ? 'tumours' : 'none'}`,
      params: { tumours },
    },
  ];
}

/** A change that is spelt out in bases. */
export const SMALL_VARIANT: FindingKind<Allele> = {
  name: 'small',
  columns: {
    /** In a tumour: its fraction in the laboratory's other people, apart from those who carry it. Null is not known. */
    background_ab: { type: 'decimal', origin: 'annotation' },
    /** Those of them that have a read with it, over those that were read there, as `7/8`. */
    background_samples: { type: 'text', origin: 'annotation' },
  },
  annotator: { by: 'bases', takes: isSequenceAllele },
  key: variantKey,
  place,
  label: (row) => [row.gene, row.cdna ?? place(row)].filter(Boolean).join(' '),
  genes: ({ gene }) => (gene ? [gene] : []),
  scheme: schemeBySampleType,
  wording: (row, { cell }) => ({
    gene: cell('gene'),
    transcript: cell('transcript'),
    cdna: cell('cdna'),
    protein: cell('protein'),
    position: place(row),
    effect: cell('func'),
  }),
  assessed: ({ isImported, hasBreakpoints, copyNumber }) => {
    const isAlone = !hasBreakpoints && copyNumber?.verdict !== 'called';
    return [
      { key: `report:limits.${isImported ? 'importedSmall' : isAlone ? 'scope' : 'scopeOfSmall'}` },
      ...backgroundScope(copyNumber?.tumour),
    ];
  },
};
