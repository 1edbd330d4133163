// A large event in words, for tables and the report.
import { formatDecimal, formatNumber } from '../format/values.js';
import { translator, type Language, type Translate } from '../i18n/translate.js';
import type { Allele, VariantRow } from '../variants/variant.js';
import { wordPurity, type BiomarkerValues } from './biomarker.js';
import { eventTypeOf } from './event-type.js';
import { parseGeneParts, wordGenePart, type GenePart } from './gene-parts.js';
import type { Wordbook, Wording } from './kind.js';

type Row = VariantRow & Allele & BiomarkerValues & { copy_number?: number | null };

const MAX_GENES_NAMED = 8;

/** `pos` is the base before the event. */
export const lengthOf = ({ pos, end }: Allele): number => Math.max(0, (end ?? pos) - pos);

export function place(allele: Allele): string {
  const { chrom, pos, end, alt } = allele;
  return `${chrom}:${lengthOf(allele) > 0 ? `${pos + 1}-${end}` : pos} ${alt}`;
}

export const genes = (row: Row): string[] => (row.genes ?? row.gene)?.split('&') ?? [];

/** `genes` also has those that an event with no effect merely lies near. */
const genesTaken = (row: Row): string[] =>
  row.gene_parts ? parseGeneParts(row.gene_parts).map(({ gene }) => gene) : genes(row);

const someOf = (names: string[]): string =>
  names.slice(0, MAX_GENES_NAMED).join(', ') +
  (names.length > MAX_GENES_NAMED ? `, … (${names.length})` : '');

/** A result without `gene_parts` has only its main gene's exons. */
function partsOf(row: Row): GenePart[] {
  if (row.gene_parts) return parseGeneParts(row.gene_parts);
  const { gene, exon, intron } = row;
  if (!gene || genes(row).length > 1 || !(exon ?? intron)) return [];
  return [exon ? { gene, exons: exon } : { gene, introns: intron ?? undefined }];
}

/** `BRCA1 ex2-3, NBR2 chr17:43115001-43130000 <DEL>`. */
export function label(row: Row): string {
  if (row.biomarker)
    return `${someOf(genesTaken(row))} ${row.biomarker === 'amplification' ? 'AMP' : 'HOMDEL'} ${place(row)}`;
  const exons = new Map(partsOf(row).map((part) => [part.gene, part.exons]));
  const named = genesTaken(row).map((gene) => (exons.get(gene) ? `${gene} ex${exons.get(gene)}` : gene));
  return [someOf(named), place(row)].filter(Boolean).join(' ');
}

/** Where there are several genes, each is named before its part. Many whole ones are counted. */
function wordParts(row: Row, t: Translate): string {
  const parts = partsOf(row);
  const manner = { isCopy: eventTypeOf(row.alt) === 'duplication', isPoint: lengthOf(row) === 0 };
  if (parts.length === 1 && genesTaken(row).length === 1) return wordGenePart(parts[0]!, t, manner);
  const whole = parts.filter(({ isWhole }) => isWhole).length;
  const areCounted = whole > MAX_GENES_NAMED;
  const named = parts
    .filter(({ isWhole }) => !(isWhole && areCounted))
    .map((part) => `${part.gene}: ${wordGenePart(part, t, manner)}`);
  return [...named, ...(areCounted ? [t('terms:event.wholeGenes', { genes: whole })] : [])].join('; ');
}

/** `deletion`, or `insertion of Alu`. */
function wordType({ chrom, alt, biomarker }: Row, t: Translate): string {
  if (biomarker) return t(`review:biomarker.${biomarker}`);
  const [, contig, pos] = /[[\]](.+):(\d+)[[\]]/.exec(alt) ?? [];
  if (contig)
    return t(`terms:event.${contig === chrom ? 'joined' : 'translocation'}`, { place: `${contig}:${pos}` });
  const element = /^<INS:ME:(ALU|LINE1|L1|SVA)>$/.exec(alt)?.[1];
  if (!element) return t(`terms:event.type.${eventTypeOf(alt)}`);
  return t('terms:event.mobileElement', { element: element === 'ALU' ? 'Alu' : element });
}

const wordEvent = (row: Row, t: Translate): string =>
  [wordType(row, t), row.biomarker !== 'amplification' && wordParts(row, t)].filter(Boolean).join(', ');

/** `BRCA1: 3 (sufficient evidence)`. */
const wordScores = (scores: string, t: Translate): string =>
  scores
    .split('&')
    .map((term) => term.replace(/\d+$/, (score) => `${score} (${t(`terms:dosage.${score}`)})`))
    .join('; ');

export function cell(row: Row, column: string, language: Language): string | undefined {
  const t = translator(language);
  if (column === 'gene') return someOf(genesTaken(row)) || undefined;
  if (column === 'func') return wordEvent(row, t);
  if (column === 'gene_parts') return wordParts(row, t) || undefined;
  const scores = (column === 'haploinsufficiency' || column === 'triplosensitivity') && row[column];
  return scores ? wordScores(scores, t) : undefined;
}

/** `DEL 1.7 kb`. */
export function briefChange(row: Row, language: Language): string {
  if (row.biomarker)
    return translator(language)(`biomarkers:brief.${row.biomarker}`, {
      copies: formatDecimal(row.copy_number, language),
    });
  const bases = lengthOf(row);
  const type = /^<(.+)>$/.exec(row.alt)?.[1] ?? 'BND';
  if (bases === 0) return type;
  const power = Math.min(2, Math.floor(Math.log10(bases) / 3));
  const size = formatDecimal(Number((bases / 1000 ** power).toPrecision(3)), language);
  return `${type} ${translator(language)(`terms:event.size.${['bp', 'kb', 'mb'][power]}`, { size })}`;
}

export function wording(row: Row, { language, cell }: Wordbook): Wording {
  const t = translator(language);
  const event = wordEvent(row, t);
  const size = t('terms:event.size.bp', { size: formatNumber(lengthOf(row), language) });
  const measures = [
    lengthOf(row) > 0 &&
      !row.biomarker &&
      (row.hgvs_g?.includes('(') ? t('terms:event.atLeast', { size }) : size),
    row.copy_number != null && t('terms:event.copies', { copies: cell('copy_number') }),
    wordPurity(row, language),
  ];
  return {
    // The report must not leave out any gene that the patient has lost.
    gene: genesTaken(row).join(', '),
    transcript: genesTaken(row).length === 1 ? cell('transcript') : '',
    cdna: event.charAt(0).toUpperCase() + event.slice(1),
    position: place(row),
    effect: measures.filter(Boolean).join(', '),
    // HGVS and ISCN would name one extra or one lost copy.
    nomenclature: row.biomarker
      ? ''
      : [row.cdna && `${row.transcript}:${row.cdna}`, row.hgvs_g, row.iscn].filter(Boolean).join('; '),
  };
}
