// The column `gene_parts`: what a large event takes of each gene, as `BRCA1 exons=2-3 frame=out&NBR2 whole`.
import type { Translate } from '../i18n/translate.js';

/** Numbers are of the transcript that the gene is judged by, as `2` or `2-3`. */
export interface GenePart {
  gene: string;
  isWhole?: boolean;
  exons?: string;
  /** Where it takes no exon. */
  introns?: string;
  /** Of `exons`, the one or two that it ends inside, as `2` or `2,5`. */
  partly?: string;
  /** The exons that its uncertain ends leave room for, where those are more than `exons`. */
  at_most?: string;
  /** Only where the coding sequence on both sides is known to be joined. A duplication is taken to be in tandem. */
  frame?: 'in' | 'out';
}

const FIELDS = ['exons', 'introns', 'partly', 'at_most', 'frame'] as const;

export function printGenePart(part: GenePart): string {
  const stated = FIELDS.filter((field) => part[field]).map((field) => `${field}=${part[field]}`);
  return [part.gene, ...(part.isWhole ? ['whole'] : stated)].join(' ');
}

export function parseGeneParts(column: string): GenePart[] {
  return column.split('&').map((term) => {
    const [gene = '', ...fields] = term.split(' ');
    if (fields[0] === 'whole') return { gene, isWhole: true };
    return { gene, ...Object.fromEntries(fields.map((field) => field.split('=') as [string, string])) };
  });
}

const numbered = (t: Translate, name: 'exon' | 'intron', numbers: string) =>
  t(`terms:event.${name}${numbers.includes('-') ? 's' : ''}`, { numbers });

/** `exons 2-3`, or `part of exon 2, exons 3-4` where it ends inside one. */
function takenExons({ exons = '', partly }: GenePart, t: Translate): string {
  const [first = 0, last = first] = exons.split('-').map(Number);
  const cut = partly?.split(',').map(Number) ?? [];
  const from = cut.includes(first) ? first + 1 : first;
  const to = cut.includes(last) ? last - 1 : last;
  const pieces = [
    from > first && t('terms:event.partOfExon', { number: first }),
    from <= to && numbered(t, 'exon', from === to ? `${from}` : `${from}-${to}`),
    to < last && last > first && t('terms:event.partOfExon', { number: last }),
  ];
  return pieces.filter(Boolean).join(', ');
}

/** `isCopy` for a duplication, whose frame holds only if the copy lies in tandem; `isPoint` for an insertion or a breakend. */
export function wordGenePart(part: GenePart, t: Translate, { isCopy = false, isPoint = false } = {}): string {
  if (part.isWhole) return t('terms:event.wholeGene');
  const { exons, introns, at_most, frame } = part;
  const pieces = [
    exons && (isPoint ? numbered(t, 'exon', exons) : takenExons(part, t)),
    introns && numbered(t, 'intron', introns),
    frame && t(`terms:event.frame.${frame}${isCopy ? 'InTandem' : ''}`),
    at_most && t('terms:event.atMost', { exons: numbered(t, 'exon', at_most) }),
  ];
  return pieces.filter(Boolean).join(', ');
}
