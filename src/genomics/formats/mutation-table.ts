// A laboratory's list of classified variants, as a table or a VCF.
import { LIMITS } from '../../core/contract/limits.js';
import {
  AB_OPERATORS,
  assessmentSchema,
  type Assessment,
  type TechnicalArtifact,
} from '../../core/contract/mutations.js';
import { validate } from '../../core/contract/validation.js';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Message } from '../../core/i18n/translate.js';
import type { FileSource } from '../decoding/bytes.js';
import { isGeneTurnedDate } from '../decoding/dates.js';
import { foldHeading, matchHeadings, topRows } from '../decoding/headers.js';
import { parseDecimal, parseWholeNumber } from '../decoding/numbers.js';
import { firstLines, MAX_ROW_BYTES, MAX_TABLE_BYTES, readRows } from '../decoding/rows.js';
import { fieldsNamed, tableOf, type Table, type TableRow } from '../decoding/table.js';
import type { Build } from './build.js';
import { readPathogenClass, readRelevance } from './class-names.js';
import { isVcfSign } from './vcf/columns.js';
import { declaredIds, detectBuild, metaValues } from './vcf/header.js';
import { openVcf } from './vcf/reader.js';
import { decodeValue, infoValue, isVariantAllele } from './vcf/record.js';

const HEADINGS = {
  variant: ['cpra', 'key', 'variant', 'hgvs', 'mutation', 'ключ', 'вариант', 'мутация'],
  chrom: ['chrom', 'chr', 'chromosome', 'хромосома'],
  pos: ['pos', 'position', 'позиция', 'координата'],
  ref: ['ref', 'reference', 'reference allele', 'референс', 'референсный аллель'],
  alt: ['alt', 'alternative', 'alternate allele', 'альтернативный аллель'],
  gene: ['gene', 'gene symbol', 'ген'],
  trans: ['trans', 'transcript', 'транскрипт'],
  trans_ver: ['trans ver', 'transcript version', 'версия транскрипта'],
  cdna: ['cdna', 'hgvs c', 'кднк'],
  dbsnp: ['dbsnp', 'rsid', 'rs'],
  build: ['genome version', 'build', 'assembly', 'сборка', 'версия генома'],
  mutation_type: ['mutation type', 'тип мутации'],
  pathogen_class: [
    'pathogen class',
    'pathogenicity',
    'classification',
    'class',
    'acmg',
    'clinical significance',
    'clnsig',
    'класс патогенности',
    'патогенность',
    'класс',
    'классификация',
  ],
  clinical_relevance: [
    'clinical relevance',
    'tier',
    'клиническая значимость',
    'класс клинической значимости',
  ],
  source: ['source', 'источник'],
  phenotypes: ['phenotypes', 'phenotype', 'фенотипы', 'фенотип'],
  technical_artifact: ['technical artifact', 'artifact', 'технический артефакт', 'артефакт'],
  artifact_ab: ['artifact ab', 'ab condition', 'условие ab'],
  artifact_panels: ['artifact panels', 'панели артефакта'],
  /** These three go to the row's own mutation type. */
  conclusion: ['conclusion', 'заключение'],
  long_conclusion: ['long conclusion', 'развёрнутое заключение', 'полное заключение'],
  description: ['description', 'описание'],
  germ_conclusion: ['germ conclusion', 'герминальное заключение'],
  germ_long_conclusion: ['germ long conclusion', 'герминальное развёрнутое заключение'],
  germ_description: ['germ description', 'герминальное описание'],
  somat_conclusion: ['somat conclusion', 'соматическое заключение'],
  somat_long_conclusion: ['somat long conclusion', 'соматическое развёрнутое заключение'],
  somat_description: ['somat description', 'соматическое описание'],
} as const;
type Field = keyof typeof HEADINGS;
type Cells = TableRow<Field>['values'];

/** The sets of columns that can name a variant. */
const NAMINGS: Field[][] = [
  ['chrom', 'pos', 'ref', 'alt'],
  ['trans', 'cdna'],
  ['gene', 'cdna'],
  ['variant'],
  ['dbsnp'],
];

/** An export has them, and an import works them out again. */
const DERIVED = ['protein', 'local', 'func', 'updated'];

export interface MutationTableRow {
  line: number;
  /** A key, an HGVS name or an rs number; empty if the row has none. */
  name: string;
  gene: string | undefined;
  build: string | undefined;
  /** Only the cells that are filled and right. */
  values: Partial<Assessment>;
  problems: Message[];
}

export interface MutationTable {
  rows: MutationTableRow[];
  ignored: string[];
  /** What a VCF's header shows. */
  build: Build | null;
}

function nameOf({ variant, chrom, pos, ref, alt, trans, trans_ver, gene, cdna, dbsnp }: Cells): string {
  // Only a key holds a symbolic allele's end.
  if (chrom && pos && ref && alt && !(variant && alt.startsWith('<')))
    return `${chrom}-${parseWholeNumber(pos) ?? pos}-${ref}-${alt}`;
  const sequence = trans && trans_ver && !trans.includes('.') ? `${trans}.${trans_ver}` : (trans ?? gene);
  const named = (change: string) => (sequence && /^[cnс]\./i.test(change) ? `${sequence}:${change}` : change);
  const change = variant ?? cdna;
  return change ? named(change) : (dbsnp ?? '');
}

const listOf = (text: string) =>
  text
    .split(/[;|\n]/)
    .map((each) => each.trim())
    .filter(Boolean);

function readFlag(text: string): boolean | undefined {
  if (/^(1|y|yes|true|да|истина|\+)$/i.test(text)) return true;
  return /^(0|n|no|false|нет|ложь)$/i.test(text) ? false : undefined;
}

function readType(text: string): Assessment['mutation_type'] | undefined {
  if (/^(germ(line)?|гермин[а-я]*)$/i.test(text)) return 'germ';
  return /^(somat(ic)?|сомат[а-я]*)$/i.test(text) ? 'somat' : undefined;
}

/** `<0.2`, `AB ≤ 0,2` or `< 20%`. */
function readCondition(text: string): NonNullable<TechnicalArtifact['ab']> | undefined {
  const plain = text.replace('≤', '<=').replace('≥', '>=');
  const [, sign, number = '', percent] = /^(?:ab)?\s*([<>]=?)\s*([\d.,]+)\s*(%)?$/i.exec(plain) ?? [];
  const operator = AB_OPERATORS.find((each) => each === sign);
  const value = (parseDecimal(number) ?? NaN) / (percent ? 100 : 1);
  return operator && value <= 1 ? { operator, value } : undefined;
}

function readIds(text: string): number[] | undefined {
  const ids = text.split(/[;,|\s]+/).map(Number);
  return ids.every((id) => Number.isInteger(id) && id > 0) ? ids : undefined;
}

function toRow(
  { line, values: written, fault }: TableRow<Field>,
  headings: Table<Field>['written'],
): MutationTableRow {
  // A dash is an empty cell; the apostrophe is what an export puts before text that begins like a formula.
  const cells: Cells = Object.fromEntries(
    Object.entries(written)
      .filter(([, text]) => !/^([-—.]|n\/a)$/i.test(text))
      .map(([field, text]) => [field, text.replace(/^'(?=\s*[=+\-@"])/, '').replaceAll('\0', '')]),
  );
  if (fault)
    return { line, name: nameOf(cells), gene: undefined, build: undefined, values: {}, problems: [fault] };
  const problems: Message[] = [];
  function wrong(path: string, problem: Message): void {
    const field = path.replace(/\..*/, '');
    // A text of the row's own type may have come from the column that names no type.
    const source = field in cells ? field : field.replace(/^(germ|somat)_/, '');
    const column = headings[source as Field] ?? path;
    problems.push({ key: 'sample-table:cell', params: { line, column, problem } });
  }
  const read = <Value>(column: Field, reader: (text: string) => Value | undefined) => {
    const text = cells[column];
    const value = text === undefined ? undefined : reader(text);
    if (text !== undefined && value === undefined)
      wrong(column, { key: `mutations:cell.${column}`, params: { text: plainText(text.slice(0, 60)) } });
    return value;
  };

  const ab = read('artifact_ab', readCondition);
  const panels = read('artifact_panels', readIds);
  const isArtifact = read('technical_artifact', readFlag) ?? ((ab ?? panels) && true);
  const all: Partial<Assessment> = {
    mutation_type: read('mutation_type', readType),
    pathogen_class: read('pathogen_class', readPathogenClass),
    clinical_relevance: read('clinical_relevance', readRelevance),
    source: cells.source,
    phenotypes: read('phenotypes', listOf),
  };
  if (isArtifact !== undefined)
    all.technical_artifact = isArtifact ? { ab: ab ?? null, panels: panels ?? [] } : null;
  const ownType = all.mutation_type ?? (all.clinical_relevance && !all.pathogen_class ? 'somat' : 'germ');
  if (ownType === 'somat') all.mutation_type = ownType;
  for (const type of ['germ', 'somat'] as const) {
    for (const field of ['conclusion', 'long_conclusion', 'description'] as const)
      all[`${type}_${field}`] = cells[`${type}_${field}`] ?? (type === ownType ? cells[field] : undefined);
  }
  const values = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  for (const [column, messages] of Object.entries(validate(PARTIAL_ASSESSMENT, values).problems ?? {}))
    for (const message of messages) wrong(column, message);

  read('gene', (text) => (isGeneTurnedDate(text) ? undefined : text));
  const name = nameOf(cells);
  if (!name) problems.push({ key: 'mutations:import.noVariant', params: { line } });
  return { line, name, gene: cells.gene, build: cells.build, values, problems };
}

const PARTIAL_ASSESSMENT = assessmentSchema.partial();
const MAX_IGNORED_KEYS = 100;

const tooManyRows = (file: string) =>
  new InputError('mutations:import.tooManyRows', { file, limit: LIMITS.importRows });

async function readCells(source: FileSource): Promise<Table<Field>> {
  const namings = NAMINGS.map((required) => ({ headings: HEADINGS, required }));
  const all = await readRows(source, {
    maxRows: LIMITS.importRows,
    fieldsNamed: (cells) => Math.max(...namings.map((naming) => fieldsNamed(cells, naming))),
  });
  // The fullest header first, so that a title such as `Mutation` is not taken for one.
  const best = (naming: (typeof namings)[number]) =>
    Math.max(0, ...topRows(all).map(({ cells }) => fieldsNamed(cells, naming)));
  const [naming] = namings.filter((each) => best(each) > 0).sort((a, b) => best(b) - best(a));
  if (!naming) throw new InputError('mutations:import.noHeader', { file: source.name });
  const table = tableOf<Field>(all, source.name, { ...naming, keepsFaultyRows: true });
  return { ...table, ignored: table.ignored.filter((heading) => !DERIVED.includes(foldHeading(heading))) };
}

/** INFO keys are read as headings. Each ALT is a row, with its own value of a key that has one for each. */
async function readVcfCells(source: FileSource): Promise<Table<Field> & { build: Build | null }> {
  const { header, records } = await openVcf(source, {
    maxBytes: MAX_TABLE_BYTES,
    maxLineBytes: MAX_ROW_BYTES,
  });
  const perAllele = metaValues(header, 'INFO').filter((line) => /[<,]Number=A[,>]/.test(line));
  const perAlleleKeys = declaredIds({ ...header, lines: perAllele.map((line) => `##INFO=${line}`) }, 'INFO');
  const rows: TableRow<Field>[] = [];
  const ignored = new Set<string>();
  const written: Table<Field>['written'] = {};
  for await (const batch of records) {
    for (const record of batch) {
      const { line, chrom, pos, ref, alts, info } = record;
      const keys = info === '.' ? [] : info.split(';').map((pair) => pair.split('=')[0] ?? '');
      const places = Object.entries(matchHeadings(keys, HEADINGS));
      for (const [at, key] of keys.entries())
        if (ignored.size < MAX_IGNORED_KEYS && !places.some(([, place]) => place === at)) ignored.add(key);
      for (const [index, alt] of alts.entries()) {
        if (!isVariantAllele(alt)) continue;
        if (rows.length === LIMITS.importRows) throw tooManyRows(source.name);
        const cells = places.map(([field, place]): [string, string] => {
          const key = keys[place] ?? '';
          written[field as Field] ??= plainText(key);
          // A key with no value is a flag that is set.
          const whole = infoValue(record, key) || (field === 'technical_artifact' ? 'yes' : '.');
          return [field, decodeValue(perAlleleKeys.includes(key) ? (whole.split(',')[index] ?? '.') : whole)];
        });
        const end = alt.startsWith('<') ? infoValue(record, 'END') : undefined;
        const variant = [chrom, pos, ref, alt, ...(end ? [end] : [])].join('-');
        rows.push({
          line,
          values: { ...Object.fromEntries(cells), chrom, pos: String(pos), ref, alt, variant },
        });
      }
    }
  }
  return { rows, written, ignored: [...ignored], build: detectBuild(header) };
}

/** A cell that cannot be read is a problem of its row, so that one preview shows them all. */
export async function readMutationTable(source: FileSource): Promise<MutationTable> {
  const file = source.name;
  const { rows, written, ...facts } = (await firstLines(source, 50)).some(isVcfSign)
    ? await readVcfCells(source)
    : { ...(await readCells(source)), build: null };
  if (rows.length === 0) throw new InputError('mutations:import.empty', { file });
  if (rows.length > LIMITS.importRows) throw tooManyRows(file);
  return { rows: rows.map((row) => toRow(row, written)), ...facts };
}
