import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, toFailure } from '../../core/errors.js';
import { importStem, isAlignmentName, isImportableName } from '../../core/fastq/names.js';
import type { Context } from '../context.js';
import { filesUnder, localFile, type LocalFile, type PlannedItem } from './inputs.js';
import { planReads, type Plan, type SheetOptions } from './sheets.js';

type Import = PlannedItem & Required<Pick<PlannedItem, 'imported'>>;

/** The files that are named, and the VCF, BAM and CRAM files in the folders that are. */
export async function listImports(paths: string[]): Promise<LocalFile[]> {
  const files = new Set<string>();
  for (const given of paths) {
    const isFolder = (await stat(given)).isDirectory();
    if (!isFolder && !isImportableName(given))
      throw new InputError('core:upload.notImportable', { file: given });
    const found = isFolder ? await filesUnder(resolve(given), isImportableName) : [resolve(given)];
    if (found.length === 0) throw new InputError('cli:batch.noImports', { path: given });
    for (const file of found) files.add(file);
  }
  return [...files].map(localFile);
}

/** Of a tumour and its normal, only the tumour; else every sample of the file, or the one that `wanted` names. */
async function columnsOf(file: LocalFile, wanted: string | undefined): Promise<(string | null)[]> {
  if (isAlignmentName(file.name)) return [null];
  const [{ openVcf }, { chooseColumn, defaultSample }] = await Promise.all([
    import('../../genomics/formats/vcf/reader.js'),
    import('../../genomics/formats/vcf/calls.js'),
  ]);
  const { header, close } = await openVcf(file);
  await close();
  const { samples } = header;
  if (samples.length <= 1) return [samples[0] ?? null];
  if (wanted !== undefined) return [samples[chooseColumn(header, file.name, wanted) ?? 0] ?? null];
  const tumour = samples.length === 2 ? defaultSample(header) : undefined;
  return tumour === undefined ? samples : [tumour];
}

const sharesName = (item: PlannedItem, items: PlannedItem[]) =>
  items.some((other) => other !== item && other.name === item.name);

/** A sample is named as its VCF names it, and else after its file. A file that cannot be read is a failed item. */
export async function planImports(files: LocalFile[], sampleName?: string): Promise<PlannedItem[]> {
  if (sampleName !== undefined && files.length > 1) throw new InputError('cli:batch.oneName');
  const items: Import[] = [];
  for (const file of files) {
    const item = (column: string | null): Import => ({
      name: sampleName ?? column ?? importStem(file.name),
      readSets: [],
      imported: { file, column },
    });
    try {
      items.push(...(await columnsOf(file, sampleName)).map(item));
    } catch (error) {
      items.push({ ...item(null), failure: toFailure(error) });
    }
  }
  // Many callers name every sample TUMOR or SAMPLE.
  for (const item of items.filter((each) => each.imported.column !== null && sharesName(each, items))) {
    const { file, column } = item.imported;
    const isAlone = items.filter(({ imported }) => imported.file === file).length === 1;
    item.name = isAlone ? importStem(file.name) : `${importStem(file.name)}_${column}`;
  }
  return refuseSharedNames(items);
}

/** Two people under one name must never become one sample. */
function refuseSharedNames(items: PlannedItem[]): PlannedItem[] {
  for (const item of items.filter((each) => each.imported && sharesName(each, items)))
    item.failure ??= { kind: 'input', key: 'cli:batch.sameName', params: { name: item.name } };
  return items;
}

/** What `varya run` was given. A folder stands for its FASTQ files only, since its BAMs may be made from them. */
export async function planInputs(context: Context, paths: string[], options: SheetOptions): Promise<Plan> {
  const reads = paths.filter((path) => !isImportableName(path));
  const hasReads = reads.length > 0 || paths.length === 0 || options.sheet;
  const { items = [], run } = hasReads ? await planReads(context, reads, options) : {};
  const imported = await planImports(await listImports(paths.filter(isImportableName)), options.sample);
  return { items: refuseSharedNames([...items, ...imported]), run };
}
