// What a sample sheet and a table of patients add to the files of a batch.
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { Option, type Command } from 'commander';
import { InputError, toFailure } from '../../core/errors.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import { groupBySheet, type PathRow, normalsBySheet, type SampleSheet } from '../../core/fastq/sheet.js';
import { matchNames } from '../../core/format/namesakes.js';
import { translate, type Translate } from '../../core/i18n/translate.js';
import type { Context } from '../context.js';
import { itemsOf, listFastqs, localFile, planSamples, type LocalFile, type PlannedItem } from './inputs.js';
import { addSexes } from './pedigree.js';

export interface SheetOptions {
  sheet?: string;
  patients?: string;
  ped?: string;
  sample?: string;
}

export interface Plan {
  items: PlannedItem[];
  /** The sequencing run, as the sheet or else the folder names it. */
  run: string | undefined;
}

/** What demultiplexers and people call the folders inside a run's own. */
const INNER_FOLDER =
  /^(fastqs?|fq|reads|raw_?(data)?|data|intensities|basecalls|analysis|alignment_\d+|bclconvert|unaligned|out(put)?|\d{1,2}|\d{8}_\d{6}|(l|lane_?)\d+)$/i;

export function addSheetOptions(command: Command, t: Translate): Command {
  return command
    .addOption(new Option('--sheet <file>', t('cli:sheet.sheet')).conflicts('sample'))
    .option('--patients <file>', t('cli:sheet.patients'))
    .option('--ped <file>', t('cli:sheet.ped'));
}

async function runFolderName(paths: string[]): Promise<string | undefined> {
  const [only, ...others] = paths;
  if (only === undefined || others.length > 0 || !(await stat(only)).isDirectory()) return undefined;
  const names = resolve(only).split(sep);
  // Past a name that says nothing, only a sequencer's own folder is a run: `/home/anna/fastq` is not the run `anna`.
  const name = names.findLast((each) => !INNER_FOLDER.test(each));
  return name === names.at(-1) || /^\d{6,8}_|^[A-Z]{1,2}\d{8,}/.test(name ?? '') ? name : undefined;
}

/** A relative path may be meant from the sheet, from a named folder or from here, and must mean one file. */
async function locate(
  path: string,
  bases: string[],
  place: { file: string; line: number },
): Promise<LocalFile> {
  const present = bases.map((base) => resolve(base, path)).filter((each) => existsSync(each));
  const real = new Set(await Promise.all(present.map((each) => realpath(each))));
  if (!present[0]) throw new InputError('sample-sheet:noSuchFile', { ...place, path });
  if (real.size > 1) throw new InputError('sample-sheet:twoFiles', { ...place, paths: [...real].join(', ') });
  return localFile(present[0]);
}

async function itemFromRows(
  file: string,
  name: string,
  all: PathRow[],
  bases: string[],
): Promise<PlannedItem> {
  const rows = all.filter(({ sample }) => sample === name);
  const { patient, gender, isTumour } = rows[0]!;
  const item: PlannedItem = { name, readSets: [] };
  try {
    const other = rows.find(
      (row) => row.patient !== patient || row.gender !== gender || row.isTumour !== isTumour,
    );
    if (other) throw new InputError('sample-sheet:twoPeople', { file, line: other.line });
    for (const { R1, R2, lane, line } of rows) {
      const first = await locate(R1, bases, { file, line });
      const second = R2 && (await locate(R2, bases, { file, line }));
      item.readSets.push({ lane, R1: first, ...(second && { R2: second }) });
    }
  } catch (error) {
    return { name, readSets: [], failure: toFailure(error) };
  }
  item.fields = {
    ...(patient && { patient_id: patient }),
    ...(gender !== 'unknown' && { gender }),
    ...(isTumour !== null && { type_vc: isTumour ? 'somat' : 'germ' }),
  };
  return item;
}

async function planByPaths(file: string, rows: PathRow[], folders: string[]): Promise<PlannedItem[]> {
  const names = [...new Set(rows.map(({ sample }) => sample))];
  const items = await Promise.all(
    names.map((name) => itemFromRows(file, name, rows, [dirname(file), ...folders, '.'])),
  );
  const uses = items.flatMap((item) => filesOfReadSets(item.readSets).map(({ path }) => ({ item, path })));
  for (const { item, path } of uses) {
    const samples = uses.filter((use) => use.path === path).map((use) => use.item.name);
    if (samples.length > 1)
      item.failure = {
        kind: 'input',
        key: 'sample-sheet:sharedFile',
        params: { file: path, samples: samples.join(', ') },
      };
  }
  return items;
}

function withNormals(items: PlannedItem[], sheet: SampleSheet, file: string): PlannedItem[] {
  const rows = normalsBySheet(sheet);
  for (const item of items) {
    const own = rows.filter(({ sample, normals }) => sample === item.name && normals.length > 0);
    const normals = [...new Set(own.flatMap((row) => row.normals))];
    const params = { file, line: own.at(-1)?.line ?? 0, name: item.name, normals: normals.join(', ') };
    if (normals.length > 1) item.failure ??= { kind: 'input', key: 'pairs:batch.twoNormals', params };
    else item.normal = normals[0];
  }
  return items;
}

async function planBySheet(context: Context, paths: string[], file: string): Promise<Plan> {
  const { readSampleSheet } = await import('../../genomics/formats/sample-sheet.js');
  const sheet = await readSampleSheet({ path: file, name: file });
  const sayUnplaced = ({ path }: LocalFile) =>
    context.say(context.t('sample-sheet:unplaced', { path, file: basename(file) }));
  const run = sheet.run ?? undefined;
  if (sheet.format === 'sarek') {
    const items = await planByPaths(file, sheet.rows, paths);
    const used = new Set(items.flatMap(({ readSets }) => filesOfReadSets(readSets)).map(({ path }) => path));
    (await listFastqs(paths)).filter(({ path }) => !used.has(path)).forEach(sayUnplaced);
    withNormals(items, sheet, file);
    const alone = items.filter(({ normal, fields }) => fields?.type_vc === 'somat' && normal === undefined);
    if (sheet.rows.some(({ isTumour }) => isTumour === false))
      for (const { name } of alone)
        context.say(context.t('pairs:batch.alone', { file: basename(file), name }));
    return { items, run };
  }
  const grouping = groupBySheet(sheet, await listFastqs(paths.length > 0 ? paths : [dirname(file)]));
  grouping.unplaced.forEach(sayUnplaced);
  return { items: withNormals(itemsOf(context, grouping), sheet, file), run };
}

/** Any mistake in the table stops the batch before it begins: a report must not go out under another's name. */
async function addPatients({ say, t, language }: Context, items: PlannedItem[], file: string): Promise<void> {
  const { readSampleTable } = await import('../../genomics/formats/sample-table.js');
  const { rows, ignored } = await readSampleTable({ path: file, name: file });
  const problems = rows
    .flatMap((row) => row.problems)
    .map((problem) => `${file}: ${translate(language, problem)}`);
  if (problems.length > 0) throw new InputError('core:error.verbatim', { text: problems.join('\n') });
  if (ignored.length > 0) say(t('cli:sheet.ignoredColumns', { file, columns: ignored.join(', ') }));
  const names = [...new Set(rows.map(({ name }) => name.normalize('NFC')))].map((name) => ({ name }));
  const spellings = matchNames(
    items.map(({ name }) => name),
    names,
  );
  for (const item of items) {
    const [row, second] = rows.filter(({ name }) => name.normalize('NFC') === spellings.get(item.name)?.name);
    if (second) throw new InputError('cli:sheet.patientTwice', { file, line: second.line, name: item.name });
    if (!row) say(t('cli:sheet.noPatient', { file, name: item.name }));
    const { gender = 'unknown', ...values } = row?.values ?? {};
    if (row && gender !== 'unknown' && (item.fields?.gender ?? gender) !== gender)
      throw new InputError('cli:sheet.otherSex', { file, line: row.line, name: item.name });
    item.fields = { ...item.fields, ...values, ...(gender !== 'unknown' && { gender }) };
  }
}

/** Gives the items what the table of patients and the pedigree say of them. */
export async function addPeople(
  context: Context,
  items: PlannedItem[],
  { patients, ped }: SheetOptions,
): Promise<void> {
  if (patients) await addPatients(context, items, patients);
  if (ped) await addSexes(items, ped);
}

/** The samples that these files and folders hold, by the sheet if there is one and else by the files' names. */
export async function planReads(
  context: Context,
  paths: string[],
  { sheet, sample }: SheetOptions,
): Promise<Plan> {
  if (paths.length === 0 && !sheet) throw new InputError('cli:sheet.nothingGiven');
  const plan = sheet
    ? await planBySheet(context, paths, sheet)
    : { items: planSamples(context, await listFastqs(paths), sample), run: undefined };
  return { ...plan, run: plan.run ?? (await runFolderName(paths)) };
}
