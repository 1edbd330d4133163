import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Message } from '../../core/i18n/translate.js';
import { MEGABYTE, type FileSource } from '../decoding/bytes.js';
import { isSpeltAsDate } from '../decoding/dates.js';
import { plainCells } from '../decoding/cells.js';
import { matchHeadings, type ColumnPlaces } from '../decoding/headers.js';
import { parseWholeNumber } from '../decoding/numbers.js';
import { isComment, isTotal, readRows, type Row } from '../decoding/rows.js';
import type { Interval } from '../intervals.js';
import { buildNamedIn, buildOfContigs, type Build } from './build.js';

export const MAX_BED_BYTES = 31 * MEGABYTE;

export type Strand = '+' | '-';

/** 0-based, with `end` excluded, whichever convention the file had. */
export interface BedRegion extends Interval {
  name: string | null;
  strand: Strand | null;
  /** Where it stands in the file. */
  line: number;
}

export interface Bed {
  /** The file's name, for messages. */
  file: string;
  /** Every data row; they may overlap. */
  regions: BedRegion[];
  /** The build that the file's own header states. */
  build: Build | null;
  warnings: Message[];
}

const HEADINGS = {
  chrom: ['chrom', 'chr', 'chromosome', 'contig', 'seqnames', 'хромосома', 'хр'],
  start: ['chromStart', 'start', 'start position', 'begin', 'from', 'начало', 'старт', 'от'],
  end: ['chromEnd', 'end', 'stop', 'end position', 'stop position', 'to', 'конец', 'стоп', 'до'],
  name: ['name', 'gene', 'gene name', 'gene symbol', 'hgnc symbol', 'id', 'название', 'имя', 'ген'],
  strand: ['strand', 'цепь', 'нить'],
};
type Layout = ColumnPlaces<keyof typeof HEADINGS> & { chrom: number; start: number; end: number };

const BED_LAYOUT: Layout = { chrom: 0, start: 1, end: 2, name: 3, strand: 5 };
const INTERVAL_LIST_LAYOUT: Layout = { chrom: 0, start: 1, end: 2, strand: 3, name: 4 };
const STRANDS = new Map<string | undefined, Strand>([
  ['+', '+'],
  ['-', '-'],
  ['−', '-'],
]);

const isNumber = (cell = '') => parseWholeNumber(cell) !== undefined;
const isRemark = (cell = '') =>
  isComment(cell) || isTotal(cell) || /^(@[A-Z]{2}\b|(track|browser)(\s|$))/i.test(cell);

function headerLayout(cells: string[]): Layout | undefined {
  const { chrom, start, end, ...others } = matchHeadings(cells, HEADINGS);
  if (chrom === undefined || start === undefined || end === undefined) return undefined;
  const isInBedOrder = chrom === 0 && start === 1 && end === 2;
  return { ...(isInBedOrder ? BED_LAYOUT : {}), chrom, start, end, ...others };
}

export const namesRegions = (headings: string[]): boolean => headerLayout(headings) !== undefined;

/** A title is skipped; a first region with a slip of the pen must not pass for one. */
function resemblesRegion(cells: string[], layout: Layout): boolean {
  const isChromosome = /^(chr(\d+|[XYM]|MT)\b|(\d+|[XY]|MT)$)/i.test(cells[layout.chrom] ?? '');
  return (
    isChromosome ||
    (cells.length > 2 && [layout.start, layout.end].every((at) => /^\W?\d/.test(cells[at] ?? '')))
  );
}

function toRegion({ cells, line }: Row, layout: Layout): BedRegion | undefined {
  const chrom = cells[layout.chrom];
  const start = parseWholeNumber(cells[layout.start] ?? '');
  const end = parseWholeNumber(cells[layout.end] ?? '');
  if (!chrom || /^#|\s/.test(chrom) || start === undefined || end === undefined) return undefined;
  const name = cells[layout.name ?? -1];
  // Primer files often leave out the score, which moves the strand forward.
  const strand = STRANDS.get(cells[layout.strand ?? -1]) ?? STRANDS.get(cells[4]) ?? STRANDS.get(cells[3]);
  const hasName = name && name !== '.' && !STRANDS.has(name);
  return { chrom, start, end, name: hasName ? name : null, strand: strand ?? null, line };
}

/** Rows typed by hand may have spaces where the file's other rows have tabs. */
function respaced({ cells, line }: Row): Row {
  return { cells: plainCells(cells.join(' '), ' '), line };
}

function declaredBuild(preamble: string[]): Build | null {
  const contigs = preamble.flatMap((text) => {
    const name = /\bSN:(\S+)/.exec(text)?.[1];
    const length = /\bLN:(\d+)/.exec(text)?.[1];
    return name && length ? [{ name, length: Number(length) }] : [];
  });
  return buildOfContigs(contigs) ?? buildNamedIn(preamble.join('\n'));
}

/** Reads targets, primers or hotspots from a BED file, a Picard interval list or a table of such columns. */
export async function readBed(source: FileSource): Promise<Bed> {
  const file = source.name;
  const rows = await readRows(source, {
    maxBytes: MAX_BED_BYTES,
    fits: (cells) => (isNumber(cells[1]) && isNumber(cells[2])) || headerLayout(cells) !== undefined,
  });
  const isIntervalList =
    /\.interval_list(\.gz)?$/i.test(file) || rows.some(({ cells }) => /^@(HD|SQ)\b/.test(cells[0] ?? ''));
  let layout = isIntervalList ? INTERVAL_LIST_LAYOUT : BED_LAYOUT;
  const preamble: string[] = [];
  const regions: BedRegion[] = [];
  const pointLines: number[] = [];

  for (const row of rows) {
    const { cells, line } = row;
    const remark = isRemark(cells[0]);
    const region = remark ? undefined : (toRegion(row, layout) ?? toRegion(respaced(row), layout));
    if (!region) {
      const header = headerLayout(cells);
      if (!header && !remark && (regions.length > 0 || resemblesRegion(cells, layout)))
        throw new InputError('bed:badRow', { file, line, text: plainText(cells.join(' ').slice(0, 80)) });
      layout = header ?? layout;
      if (regions.length === 0) preamble.push(cells.join(' '));
      continue;
    }
    if (region.end < region.start) throw new InputError('bed:endBeforeStart', { file, line });
    // An empty region would silently test nothing; whoever wrote it meant the base with that number.
    const isPoint = !isIntervalList && region.start === region.end;
    if (isPoint) pointLines.push(line);
    if (isIntervalList || isPoint) region.start -= 1;
    if (region.start < 0) throw new InputError('bed:zeroPosition', { file, line });
    regions.push(region);
  }
  if (regions.length === 0) throw new InputError('bed:empty', { file });

  const warnings: Message[] = pointLines
    .slice(0, 1)
    .map((line) => ({ key: 'bed:points', params: { file, line, rows: pointLines.length } }));
  const dated = regions.find(({ name }) => name && isSpeltAsDate(name));
  if (dated) {
    const line = dated.line;
    const column = (layout.name ?? 0) + 1;
    const value = plainText(dated.name!.slice(0, 40));
    warnings.push({ key: 'review:geneList.date', params: { file, line, column, value } });
  }
  return { file, regions, build: declaredBuild(preamble), warnings };
}

/** Primers are clipped by strand, so each must have one. */
export async function readPrimers(source: FileSource): Promise<Bed> {
  const bed = await readBed(source);
  const unstranded = bed.regions.find(({ strand }) => strand === null);
  if (unstranded) throw new InputError('bed:noStrand', { file: bed.file, line: unstranded.line });
  return bed;
}

interface Contig {
  name: string;
  length: number;
}

/** The part of a genome that placing needs. */
export interface ContigSet {
  readonly contigs: readonly Contig[];
  contig(anySpelling: string): Contig | undefined;
}

/** Spells contigs as the genome does and sorts the regions in its order. A region that it lacks is an error. */
export function placeOnGenome(bed: Bed, genome: ContigSet): Bed {
  const { file } = bed;
  const regions = bed.regions.map((region) => {
    const { line, end } = region;
    const contig = genome.contig(region.chrom);
    if (!contig) {
      const known = genome.contigs.slice(0, 3).map(({ name }) => name);
      throw new InputError('bed:unknownContig', {
        file,
        line,
        contig: region.chrom,
        known: known.join(', '),
      });
    }
    if (end > contig.length)
      throw new InputError('bed:pastEnd', { file, line, end, contig: contig.name, length: contig.length });
    return contig.name === region.chrom ? region : { ...region, chrom: contig.name };
  });
  const ranks = new Map(genome.contigs.map(({ name }, rank) => [name, rank]));
  const rank = ({ chrom }: Interval) => ranks.get(chrom) ?? 0;
  regions.sort((a, b) => rank(a) - rank(b) || a.start - b.start || a.end - b.end);
  return { ...bed, regions };
}

/** Clean BED for other programs: three columns, four for a named region, six for one with a strand. */
export function formatBed(regions: readonly (Interval & Partial<BedRegion>)[]): string {
  return regions
    .map(({ chrom, start, end, name, strand }) => {
      const label = name?.replace(/\s/g, '_');
      const rest = strand ? [label ?? '.', 0, strand] : label ? [label] : [];
      return `${[chrom, start, end, ...rest].join('\t')}\n`;
    })
    .join('');
}
