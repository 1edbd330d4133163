import { MAX_VARIANT_NAME_LENGTH, type Allele } from '../../core/variants/variant.js';
import { oneLetter } from './genetic-code.js';

/** What an HGVS name says happens between its two positions. */
export interface NamedChange {
  /** As written: `68`, `-19-2`, `*5`. */
  first: string;
  last: string | undefined;
  kind: 'replace' | 'dup' | 'ins' | 'inv';
  /** The bases at those positions, or how many they are, where the name repeats it. */
  stated: string | undefined;
  inserted: string;
}

/** `names` are the sequences and genes before the colon, as in `NM_007294.4(BRCA1)`. */
export type Query =
  | { kind: 'rsid'; number: number }
  | { kind: 'allele'; allele: Allele }
  | { kind: 'genomic' | 'c' | 'n'; names: string[]; change: NamedChange }
  | { kind: 'protein'; names: string[]; from: string; residue: number; to: string };

const POSITION = String.raw`[-*]?\d+(?:[-+]\d+)?`;
const CHANGE = new RegExp(`^(${POSITION})(?:_(${POSITION}))?(.+)$`);
const EDITS: [NamedChange['kind'], RegExp][] = [
  ['replace', /^(?<stated>[ACGTN]+)>(?<inserted>[ACGTN]+)$/],
  ['replace', /^DEL(?<stated>[ACGTN]+|\d+)?(?:INS(?<inserted>[ACGTN]+))?$/],
  ['dup', /^DUP(?<stated>[ACGTN]+|\d+)?$/],
  ['inv', /^INV(?<stated>[ACGTN]+|\d+)?$/],
  ['ins', /^INS(?<inserted>[ACGTN]+)$/],
];
const COORDINATES =
  /^(\S{1,100}?)[-:_ ]+(\d[\d,]*)[-:_ ]*([ACGTN]+) ?(?:->|[-:_ >/]) ?([ACGTN]+|<[A-Z0-9:]+>)(?:-(\d+))?$/i;
/** NCBI's form, which counts from 0. */
const SPDI = /^(N[CTW]_[\d.]+):(\d+):([ACGTN]*):([ACGTN]*)$/i;
const HGVS = /^(?:(.{1,200}?)[: ]+)?([cngm])\. ?(.+?)(?:[ ,;(]+p\..*)?$/i;
const PROTEIN = /^(.{1,200}?)[: ]+(?:p\.)?\(?([A-Z](?:[a-z]{2})?)(\d+)([A-Z](?:[a-z]{2})?|\*)\)?$/;

/** Undoes what typing on a Russian keyboard and copying from a document do to a name. */
function tidy(text: string): string {
  return text
    .replace(/[АСТсрх]/g, (letter) => 'ACTcpx'['АСТсрх'.indexOf(letter)]!)
    .replace(/[‐-―−]/g, '-')
    .replace(/→/g, '>')
    .replace(/\s+/g, ' ')
    .trim();
}

function parseChange(text: string): NamedChange | undefined {
  const [, first, last, edit = ''] = CHANGE.exec(text.replace(/[ ,]/g, '').toUpperCase()) ?? [];
  for (const [kind, pattern] of EDITS) {
    const found = pattern.exec(edit)?.groups;
    if (first && found) return { first, last, kind, stated: found.stated, inserted: found.inserted ?? '' };
  }
  return undefined;
}

const namesIn = (text: string) => text.split(/[():, ]+/).filter(Boolean);

/** Reads a variant as people write it. Undefined if it is in no known form. */
export function parseQuery(written: string): Query | undefined {
  if (written.length > MAX_VARIANT_NAME_LENGTH) return undefined;
  const text = tidy(written);
  const rs = /^rs ?(\d{1,10})$/i.exec(text);
  if (rs) return { kind: 'rsid', number: Number(rs[1]) };

  const [, names, level, changeText] = HGVS.exec(text) ?? [];
  if (level) {
    const change = parseChange(changeText!);
    const kind = level.toLowerCase();
    const named = namesIn(names ?? (kind === 'm' ? 'MT' : ''));
    return change && named.length > 0
      ? { kind: kind === 'c' || kind === 'n' ? kind : 'genomic', names: named, change }
      : undefined;
  }

  const spdi = SPDI.exec(text);
  const [, chrom, position, ref = '', alt = '', end] = spdi ?? COORDINATES.exec(text) ?? [];
  if (chrom) {
    const pos = Number(position!.replaceAll(',', '')) + (spdi ? 1 : 0);
    return {
      kind: 'allele',
      allele: {
        chrom,
        pos,
        ref: ref.toUpperCase(),
        alt: alt.toUpperCase(),
        ...(end && { end: Number(end) }),
      },
    };
  }

  const [, gene, from, residue, to] = PROTEIN.exec(text) ?? [];
  if (!gene) return undefined;
  return {
    kind: 'protein',
    names: namesIn(gene),
    from: oneLetter(from!),
    residue: Number(residue),
    to: oneLetter(to!).replace('X', '*'),
  };
}

/** What a name that is otherwise whole lacks before it: `c.232_233del` a gene, and `g.43124028del` a contig. */
export function missingPrefix(written: string): 'gene' | 'contig' | undefined {
  if (!/^[cngp]\./i.test(tidy(written)) || parseQuery(written)) return undefined;
  const kind = parseQuery(`name:${written}`)?.kind;
  return kind && (kind === 'genomic' ? 'contig' : 'gene');
}
