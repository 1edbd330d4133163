// Sheets that say which reads are whose: Illumina's, nf-core/sarek's, and a table of MGI barcodes.
import type { Sex } from '../../core/analysis/kinds.js';
import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import type { BarcodeRow, IlluminaRow, PathRow, SampleSheet } from '../../core/fastq/sheet.js';
import { plainText } from '../../core/format/plain-text.js';
import { foldHeading, matchHeadings, topRows, type Headings } from '../decoding/headers.js';
import type { FileSource } from '../decoding/lines.js';
import { parseWholeNumber } from '../decoding/numbers.js';
import { readRows, type Row } from '../decoding/rows.js';
import { tableOf, type TableRow } from '../decoding/table.js';

const SAMPLE = ['sample', 'sample id', 'sample name', 'образец', 'имя образца', 'название образца'];
const LANE = ['lane', 'дорожка'];

const NORMAL = ['normal', 'matched normal', 'normal sample', 'normal id', 'норма', 'парная норма'];

const ILLUMINA = { id: ['Sample_ID'], name: ['Sample_Name'], lane: ['Lane'], normal: NORMAL };
const SAREK = {
  sample: ['sample'],
  R1: ['fastq_1'],
  R2: ['fastq_2'],
  patient: ['patient'],
  lane: ['lane'],
  sex: ['sex', 'gender'],
  status: ['status'],
  normal: NORMAL,
};
const MGI = {
  sample: SAMPLE,
  barcode: ['barcode', 'barcodes', 'barcode id', 'баркод', 'баркоды', 'номер баркода'],
  lane: LANE,
  flowCell: ['flow cell', 'flow cell id', 'slide', 'chip', 'ячейка', 'проточная ячейка'],
  normal: NORMAL,
};

/** A version 2 sheet lists its samples again in the sections of the cloud and of DRAGEN. */
const DATA_SECTIONS = ['bclconvertdata', 'data'];
const RUN_NAME = ['runname', 'experimentname'];
const SEXES: Record<string, Sex | undefined> = { XX: 'female', XY: 'male', NA: 'unknown' };

const sectionOf = ({ cells }: Pick<Row, 'cells'>) => /^\[(.+)\]$/.exec(cells[0] ?? '')?.[1];
const isRunName = ([key = '', value]: string[]) => Boolean(value) && RUN_NAME.includes(foldHeading(key));
const has = <Field extends string>(cells: string[], headings: Headings<Field>, fields: NoInfer<Field>[]) =>
  fields.every((field) => field in matchHeadings(cells, headings));

/** The cells of one row, with errors that name the place. */
class Cells<Field extends string> {
  constructor(
    private readonly file: string,
    private readonly row: TableRow<Field>,
    private readonly headings: Headings<Field>,
  ) {}

  wrong(field: Field, problem: string): InputError {
    const [column = ''] = this.headings[field];
    const text = plainText(this.row.values[field]?.slice(0, 40) ?? '');
    return new InputError(`sample-sheet:cell.${problem}`, {
      file: this.file,
      line: this.row.line,
      column,
      text,
    });
  }

  required(field: Field): string {
    const text = this.row.values[field];
    if (!text || !/[\p{L}\p{N}]/u.test(text)) throw this.wrong(field, 'empty');
    return text.normalize('NFC');
  }

  /** `1`, `L01`, or several as `1+2` or `1,2`. None means every lane. */
  lanes(field: Field): number[] {
    return (this.row.values[field]?.split(/\s*[+,;]\s*|\s+/) ?? []).map((text) => {
      const lane = parseWholeNumber(text.replace(/^L/i, ''));
      if (!lane || lane > 999) throw this.wrong(field, 'notLane');
      return lane;
    });
  }
}

/** A dash or NA is how a sheet says that a sample has none. */
const NO_NORMAL = /^([-–—.]|n\/?a|none|нет)?$/i;
const pairedWith = (normal = '') => (NO_NORMAL.test(normal) ? {} : { normal: normal.normalize('NFC') });

function rowsOf<Field extends string, Item>(
  rows: Row[],
  file: string,
  [headings, required]: [Headings<Field>, NoInfer<Field>[]],
  toItem: (cells: Cells<Field>, values: TableRow<Field>['values']) => Item,
): (Item & { line: number })[] {
  const table = tableOf(rows, file, { headings, required });
  if (table.rows.length === 0) throw new InputError('sample-sheet:empty', { file });
  return table.rows.map((row) => ({ ...toItem(new Cells(file, row, headings), row.values), line: row.line }));
}

function illuminaSheet(all: Row[], file: string): SampleSheet {
  const sections = new Map<string, Row[]>();
  let current: Row[] = [];
  for (const row of all) {
    const name = sectionOf(row);
    if (name === undefined) current.push(row);
    else if (sections.has(foldHeading(name)))
      throw new InputError('sample-sheet:sectionTwice', { file, line: row.line, name });
    else sections.set(foldHeading(name), (current = []));
  }
  const data = sections.size === 0 ? all : DATA_SECTIONS.map((name) => sections.get(name)).find(Boolean);
  if (!data) throw new InputError('sample-sheet:noData', { file });
  const rows: IlluminaRow[] = rowsOf(data, file, [ILLUMINA, ['id']], (cells, { name, normal }) => ({
    ...pairedWith(normal),
    id: cells.required('id'),
    name: name?.normalize('NFC') ?? null,
    lanes: cells.lanes('lane'),
  }));
  const header = sections.get('header') ?? [];
  const run = header.find(({ cells }) => isRunName(cells))?.cells[1];
  return { format: 'illumina', run: run ?? null, rows };
}

function sarekRows(all: Row[], file: string): PathRow[] {
  return rowsOf(
    all,
    file,
    [SAREK, ['sample', 'R1']],
    (cells, { R2, patient, lane, sex = 'NA', status, normal }) => {
      const gender = SEXES[sex.toUpperCase()];
      if (!gender) throw cells.wrong('sex', 'notSex');
      const isTumour = status === undefined ? undefined : [false, true][parseWholeNumber(status) ?? -1];
      if (status !== undefined && isTumour === undefined) throw cells.wrong('status', 'notStatus');
      return {
        sample: cells.required('sample'),
        R1: cells.required('R1'),
        R2: R2 ?? null,
        // There a lane is any label, such as `lane_1` or a flow cell's id.
        lane: Number(/^(?:l|lane)?_?(\d{1,3})(?:[.,]0+)?$/i.exec(lane ?? '')?.[1]) || null,
        patient: patient ?? null,
        gender,
        isTumour: isTumour ?? null,
        ...pairedWith(normal),
      };
    },
  );
}

/** `1-4, 7` or `UDB-12`. A spreadsheet may write the number 7 as `7.0`. */
function barcodesIn(text: string): string[] {
  const number = /^\d+\.0+$|e\+/i.test(text) ? parseWholeNumber(text) : undefined;
  return String(number ?? text)
    .replace(/\s+/g, ' ')
    .replace(/ ?[-–] ?/g, '-')
    .split(/[ ,;+]+/)
    .filter(Boolean);
}

function barcodeRows(all: Row[], file: string): BarcodeRow[] {
  return rowsOf(all, file, [MGI, ['sample', 'barcode']], (cells, { flowCell, normal }) => ({
    ...pairedWith(normal),
    sample: cells.required('sample'),
    barcodes: barcodesIn(cells.required('barcode')),
    lanes: cells.lanes('lane'),
    flowCell: flowCell ?? null,
  }));
}

const isSarekHeader = (cells: string[]) => has(cells, SAREK, ['sample', 'R1']);
const isBarcodeHeader = (cells: string[]) => has(cells, MGI, ['sample', 'barcode']);
const isIlluminaHeader = (cells: string[]) =>
  has(cells, { ...ILLUMINA, other: ['index', 'Sample_Name', 'Lane'] }, ['id', 'other']);

/** Undefined for a table that is no kind of sample sheet. */
export async function tryReadSampleSheet(source: FileSource): Promise<SampleSheet | undefined> {
  const file = source.name;
  const fits = (cells: string[]) =>
    isRunName(cells) ||
    isSarekHeader(cells) ||
    isBarcodeHeader(cells) ||
    isIlluminaHeader(cells) ||
    sectionOf({ cells }) !== undefined;
  const all = await readRows(source, { maxBytes: LIMITS.importBytes, maxRows: LIMITS.importRows, fits });
  const some = (isHeader: (cells: string[]) => boolean) => topRows(all).some(({ cells }) => isHeader(cells));
  if (all.some((row) => ['header', ...DATA_SECTIONS].includes(foldHeading(sectionOf(row) ?? ''))))
    return illuminaSheet(all, file);
  if (some(isSarekHeader)) return { format: 'sarek', run: null, rows: sarekRows(all, file) };
  if (some(isBarcodeHeader)) return { format: 'mgi', run: null, rows: barcodeRows(all, file) };
  return some((cells) => has(cells, { ...ILLUMINA, index: ['index'] }, ['id', 'index']))
    ? illuminaSheet(all, file)
    : undefined;
}

export async function readSampleSheet(source: FileSource): Promise<SampleSheet> {
  const sheet = await tryReadSampleSheet(source);
  if (!sheet) throw new InputError('sample-sheet:unknown', { file: source.name });
  return sheet;
}
