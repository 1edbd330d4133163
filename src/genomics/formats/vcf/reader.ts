import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import type { FileSource } from '../../decoding/bytes.js';
import { unquote } from '../../decoding/cells.js';
import type { LineBatch, LineOptions } from '../../decoding/lines.js';
import { parseDecimal, parseWholeNumber } from '../../decoding/numbers.js';
import { isComment, readLinesOrSheet } from '../../decoding/rows.js';
import { readColumns, vcfCells, type VcfColumns } from './columns.js';
import { parseHeader, type VcfHeader } from './header.js';
import { infoValue, splitAt, type VcfRecord } from './record.js';

export interface Vcf {
  header: VcfHeader;
  /** Can be iterated once. Leaving the loop closes the file. */
  records: AsyncIterable<VcfRecord[]>;
  /** For a caller that does not read the records. */
  close(): Promise<void>;
}

export const MAX_HEADER_LINES = 500_000;
export const MAX_HEADER_CHARACTERS = 64 << 20;
/** A title and a few empty lines may stand above the header. */
const MAX_TITLE_LINES = 20;

/** Few enough that a batch, and what is made from it, dies young and costs the garbage collector nothing. */
const BATCH_RECORDS = 128;

const BASES = /^[ACGTNRYSWKMBDHV]+$/;
const OTHER_ALLELE = /^(\*|<[^<>\s]+>|[A-Za-z]*([[\]])[^[\]\s]+:\d+\2[A-Za-z.]*|\.[A-Za-z]+|[A-Za-z]+\.)$/;
/** VarScan's `A/T`. Its counts do not say which allele they mean, so it is kept whole, as no sequence. */
const UNDECIDED_ALLELE = /^[ACGT]+(\/[ACGT]+)+$/;

/** Room for the separators within quoted cells, and for the empty cells that a spreadsheet adds. */
const SPARE_CELLS = 100_000;

/** A `##` line without the quotes and the empty cells that a spreadsheet gives it. */
function metaText(written: string): string {
  let end = written.length;
  while (end > 0 && /[\s;,]/.test(written[end - 1]!)) end--;
  return unquote(written.slice(0, end).trimStart());
}

/** DRAGEN leaves the REF of some insertions empty. It is the base that their ALT begins with. */
function anchorOf(alt: string, info = ''): string {
  if (infoValue({ info }, 'SVTYPE') === undefined) return '';
  if (alt.startsWith('<')) return 'N';
  return infoValue({ info }, 'SVLEN') === String(alt.length - 1) ? alt.slice(0, 1) : '';
}

function recordParser(file: string, { count: columnCount, separator, order }: VcfColumns) {
  const isAsSpecified = separator === '\t' && !order;
  const bad = (line: number, field: string, value: string) =>
    new InputError('vcf:badField', { file, line, field, value: plainText(value.slice(0, 40)) });

  const parseAlt = (text: string, line: number) => {
    if (BASES.test(text) || OTHER_ALLELE.test(text) || UNDECIDED_ALLELE.test(text) || text === '.')
      return text;
    if (BASES.test(text.toUpperCase())) return text.toUpperCase();
    throw bad(line, 'ALT', text);
  };

  return (text: string, line: number): VcfRecord | undefined => {
    let cells = isAsSpecified && text.length < SPARE_CELLS ? splitAt(text, '\t') : [];
    if (cells.length !== columnCount || !cells[0] || text.includes('"') || text.includes(' ')) {
      // A row typed by hand may have spaces where the others have tabs.
      const own = text.includes(separator) ? separator : ' ';
      cells = vcfCells(order ? text : text.trim(), own, 2 * columnCount + SPARE_CELLS);
      if (cells.length === 0) return undefined;
    }
    if (cells.length === columnCount && order) cells = order.map((at) => cells[at]!);
    const [chrom = '', posText = '', id = '', refText = '', alt = '', qualText = '', filter, info] = cells;
    if (chrom.startsWith('#') && isComment(chrom)) {
      // Two files joined together may hold different people.
      if (/^#CHROM$/i.test(chrom)) throw new InputError('vcf:secondHeader', { file, line });
      return undefined;
    }
    if (cells.length !== columnCount)
      throw new InputError('vcf:columnCount', { file, line, found: cells.length, expected: columnCount });
    if (chrom === '' || chrom.startsWith('#')) throw bad(line, 'CHROM', chrom);

    const pos = parseWholeNumber(posText);
    if (pos === undefined) throw bad(line, 'POS', posText);
    const ref = refText.toUpperCase() || anchorOf(alt, info);
    if (!BASES.test(ref)) throw bad(line, 'REF', refText);
    const qual = qualText === '.' ? null : parseDecimal(qualText);
    if (qual === undefined && !/^([-+]?(nan|inf(inity)?))?$/i.test(qualText))
      throw bad(line, 'QUAL', qualText);
    return {
      line,
      chrom,
      pos,
      id: id === '.' || id === '' ? null : id,
      ref,
      alts: alt === '.' ? [] : splitAt(alt, ',').map((allele) => parseAlt(allele, line)),
      qual: qual ?? null,
      filter: filter === '.' || !filter ? null : filter,
      info: info || '.',
      format: cells[8] ?? null,
      samples: cells.slice(9),
    };
  };
}

async function readHeader(batches: AsyncIterator<LineBatch>, file: string) {
  const meta: string[] = [];
  let titleLines = 0;
  let characters = 0;
  for (let next = await batches.next(); !next.done; next = await batches.next()) {
    const { lines, firstLine } = next.value;
    for (const [index, written] of lines.entries()) {
      const line = firstLine + index;
      characters += written.length;
      if (line > MAX_HEADER_LINES || characters > MAX_HEADER_CHARACTERS)
        throw new InputError('vcf:longHeader', { file });
      const text = metaText(written);
      const columns = text.startsWith('##') ? undefined : readColumns(written, file, line);
      if (columns) {
        const rest = { lines: lines.slice(index + 1), firstLine: line + 1 };
        return { header: parseHeader(meta, columns.samples), columns, rest };
      }
      if (text.startsWith('##')) meta.push(text);
      else if (text !== '' && !text.startsWith('#') && ++titleLines > MAX_TITLE_LINES)
        throw new InputError('vcf:noHeader', { file });
    }
  }
  throw new InputError('vcf:noHeader', { file });
}

/** Opens a VCF or gVCF, plain or compressed, and reads its header. Records are checked as they are read. */
export async function openVcf(source: FileSource, limits: LineOptions = {}): Promise<Vcf> {
  const batches = readLinesOrSheet(source, limits)[Symbol.asyncIterator]();
  const close = async () => void (await batches.return?.());
  const { header, columns, rest } = await readHeader(batches, source.name).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const parse = recordParser(source.name, columns);

  function* parseBatch({ lines, firstLine }: LineBatch): Iterable<VcfRecord[]> {
    for (let from = 0; from < lines.length; from += BATCH_RECORDS) {
      const parsed: VcfRecord[] = [];
      lines.slice(from, from + BATCH_RECORDS).forEach((text, index) => {
        const record = parse(text, firstLine + from + index);
        if (record) parsed.push(record);
      });
      yield parsed;
    }
  }

  async function* records() {
    try {
      yield* parseBatch(rest);
      for await (const batch of { [Symbol.asyncIterator]: () => batches }) yield* parseBatch(batch);
    } finally {
      await close();
    }
  }
  return { header, records: records(), close };
}

export async function readVcfHeader(source: FileSource, limits?: LineOptions): Promise<VcfHeader> {
  const vcf = await openVcf(source, limits);
  await vcf.close();
  return vcf.header;
}
