import { InputError } from '../../../core/errors.js';
import { readLines, type FileSource } from '../../decoding/lines.js';

/** One line of GFF3 or GTF. 0-based, with `end` excluded. */
export interface Feature {
  chrom: string;
  type: string;
  start: number;
  end: number;
  strand: 1 | -1;
  phase: number;
  /** The ninth column as written. */
  attributes: string;
  isGtf: boolean;
}

const GTF_ATTRIBUTES = /^\s*\w+ +["\w]/;
/** A title may stand above the first feature. */
const MAX_TITLE_LINES = 5;

function decode(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/%([0-7][0-9A-F])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Every value of an attribute: GFF3 parts them by commas, and GTF repeats the key. */
export function attributeValues({ attributes, isGtf }: Feature, key: string): string[] {
  const opening = key + (isGtf ? ' ' : '=');
  const values: string[] = [];
  for (let at = attributes.indexOf(opening); at >= 0; at = attributes.indexOf(opening, at + 1)) {
    const before = attributes[attributes[at - 1] === ' ' ? at - 2 : at - 1];
    if (before !== undefined && before !== ';') continue;
    const from = at + opening.length;
    const isQuoted = isGtf && attributes[from] === '"';
    const to = attributes.indexOf(isQuoted ? '"' : ';', from + Number(isQuoted));
    const text = attributes.slice(from + Number(isQuoted), to < 0 ? undefined : to).trim();
    if (!isGtf) return text.split(',').map(decode);
    if (text) values.push(text);
  }
  return values;
}

export function attribute(feature: Feature, key: string): string | undefined {
  return attributeValues(feature, key)[0];
}

function parseFeature(text: string): Feature | undefined {
  let cells = text.split('\t');
  if (cells.length < 9)
    cells = /^(\S+) +(\S+) +(\S+) +(\d+) +(\d+) +(\S+) +(\S) +(\S) +(.*)/.exec(text)?.slice(1) ?? [];
  const [chrom, , type, first, last, , strand, phase, attributes] = cells;
  const start = Number(first) - 1;
  const end = Number(last);
  const isPlaced = Number.isInteger(start) && Number.isInteger(end) && start >= 0 && end > start;
  if (!chrom || !type || attributes === undefined || !isPlaced) return undefined;
  return {
    chrom,
    type,
    start,
    end,
    strand: strand === '-' ? -1 : 1,
    phase: phase === '1' || phase === '2' ? Number(phase) : 0,
    attributes,
    isGtf: GTF_ATTRIBUTES.test(attributes),
  };
}

/**
 * Streams a GFF3 or GTF file. @gmod/gff reads no GTF and parses every attribute, where most of RefSeq's
 * millions of lines are exons of which only the parent matters.
 */
export async function readFeatures(source: FileSource, take: (feature: Feature) => void): Promise<void> {
  let titleLinesLeft = MAX_TITLE_LINES;
  for await (const { lines, firstLine } of readLines(source)) {
    for (let index = 0; index < lines.length; index++) {
      const text = lines[index]!;
      if (text.startsWith('##FASTA')) return;
      if (text.startsWith('#')) continue;
      const feature = parseFeature(text);
      if (feature) {
        titleLinesLeft = 0;
        take(feature);
      } else if (text.trim() !== '' && (titleLinesLeft-- <= 0 || text.split('\t').length >= 9)) {
        throw new InputError('annotation:genes.badLine', { file: source.name, line: firstLine + index });
      }
    }
  }
}
