import { formatNumber } from '../format/values.js';
import { translator } from '../i18n/translate.js';
import { variantKey, type Allele, type KindCallValues, type VariantRow } from '../variants/variant.js';
import { BREAKPOINT_MATCHING } from './breakpoints.js';
import { schemeBySampleType, type FindingKind, type Wordbook } from './kind.js';
import { largeEventScope } from './large-event-scope.js';
import { isSequenceAllele } from './small-variant.js';

type Structural = Allele & KindCallValues;
type Row = VariantRow & Structural;

const MAX_GENES_NAMED = 8;

const EVENTS = {
  deletion: /^<(DEL|CN[01]>)/,
  duplication: /^<(DUP|CN([3-9]|\d\d+)>)/,
  copyNumber: /^<CN/,
  inversion: /^<INV/,
  insertion: /^<INS/,
  breakend: /^[^<]/,
};

/** A loss and a gain may both be written `<CNV>`. The copy number keeps them apart. */
function key(allele: Structural): string {
  const { alt, copy_number: copies } = allele;
  return variantKey(
    alt === '<CNV>' && copies != null ? { ...allele, alt: `<CN${Math.round(copies)}>` } : allele,
  );
}

/** `pos` is the base before the event. */
const lengthOf = ({ pos, end }: Allele): number => Math.max(0, (end ?? pos) - pos);

function place(allele: Allele): string {
  const { chrom, pos, end, alt } = allele;
  return `${chrom}:${lengthOf(allele) > 0 ? `${pos + 1}-${end}` : pos} ${alt}`;
}

const genes = (row: Row): string[] => (row.genes ?? row.gene)?.split('&') ?? [];

function namedGenes(row: Row): string {
  const all = genes(row);
  return (
    all.slice(0, MAX_GENES_NAMED).join(', ') + (all.length > MAX_GENES_NAMED ? `, … (${all.length})` : '')
  );
}

/** Its ends are imprecise, so it has no HGVS name. Exons are numbered only where it lies in one gene. */
function change(row: Row, { language, cell }: Wordbook): string {
  const t = translator(language);
  const [event = 'other'] = Object.entries(EVENTS).find(([, pattern]) => pattern.test(row.alt)) ?? [];
  const parts = [
    t(`report:structural.${event}`),
    lengthOf(row) > 0 && t('report:structural.length', { bases: formatNumber(lengthOf(row), language) }),
    row.exon && genes(row).length === 1 && t('report:structural.exons', { exons: row.exon }),
    row.copy_number != null && t('report:structural.copies', { copies: cell('copy_number') }),
  ];
  return parts.filter(Boolean).join(', ');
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
  },
  annotator: { by: 'span', takes: (allele) => !isSequenceAllele(allele) },
  key,
  matching: BREAKPOINT_MATCHING,
  place,
  label: (row) => [namedGenes(row), place(row)].filter(Boolean).join(' '),
  genes,
  scheme: schemeBySampleType,
  wording: (row, words) => ({
    // The report must not leave out any gene that the patient has lost.
    gene: genes(row).join(', '),
    transcript: genes(row).length === 1 ? words.cell('transcript') : '',
    cdna: change(row, words),
    position: place(row),
    effect: words.cell('func'),
  }),
  assessed: largeEventScope,
};
