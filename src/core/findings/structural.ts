import { directionOf } from '../variants/cnv-criteria.js';
import { variantKey, type Allele, type KindCallValues } from '../variants/variant.js';
import { BIOMARKER_COLUMNS } from './biomarker.js';
import { BREAKPOINT_MATCHING } from './breakpoints.js';
import { schemeBySampleType, type FindingKind } from './kind.js';
import { largeEventScope } from './large-event-scope.js';
import { isRepeatAlt } from './repeat-alleles.js';
import { isSequenceAllele } from './small-variant.js';
import { briefChange, cell, genes, label, place, wording } from './structural-words.js';

type Structural = Allele & KindCallValues;

/** A loss and a gain may both be written `<CNV>`. The copy number keeps them apart. */
function key(allele: Structural): string {
  const { alt, copy_number: copies } = allele;
  return variantKey(
    alt === '<CNV>' && copies != null ? { ...allele, alt: `<CN${Math.round(copies)}>` } : allele,
  );
}

/** A symbolic allele or a breakend of an imported VCF. */
export const STRUCTURAL: FindingKind<Structural> = {
  name: 'structural',
  columns: {
    /** Of both chromosomes together, as its caller stated it. */
    copy_number: { type: 'decimal', origin: 'call', optional: true },
    /** Where its ends are not known to the base: the first and the last base, 1-based, that it may reach. */
    outer_start: { type: 'integer', origin: 'call', optional: true },
    outer_end: { type: 'integer', origin: 'call', optional: true },
    /** Its reads over those that its references predict. */
    depth_ratio: { type: 'decimal', origin: 'call', optional: true },
    /** The share of cells that have it, where that is clearly not all. */
    mosaic_level: { type: 'decimal', origin: 'call', optional: true },
    ...BIOMARKER_COLUMNS,
    /** The bases that it surely takes. */
    sv_length: { type: 'integer', origin: 'annotation', optional: true },
    /** See `GenePart`. */
    gene_parts: { type: 'terms', origin: 'annotation', source: 'genes' },
    iscn: { type: 'text', origin: 'annotation', optional: true },
    /** ClinGen's scores of its genes and of the regions that it overlaps, each as `name: score`. */
    haploinsufficiency: { type: 'terms', origin: 'annotation', source: 'dosage' },
    triplosensitivity: { type: 'terms', origin: 'annotation', source: 'dosage' },
    /** ClinVar's records that overlap it and are not the same event, as `Pathogenic(3)`. */
    clinvar_overlapping: { type: 'terms', origin: 'annotation', source: 'clinvar_sv' },
  },
  annotator: { by: 'span', takes: (allele) => !isSequenceAllele(allele) && !isRepeatAlt(allele.alt) },
  key,
  matching: BREAKPOINT_MATCHING,
  place,
  label,
  genes,
  scheme: (type, event) => {
    const scheme = schemeBySampleType(type, event);
    return scheme === 'acmg' && directionOf(event.alt) ? 'cnv' : scheme;
  },
  cell,
  briefChange,
  wording,
  assessed: largeEventScope,
};
