import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Sample, samples } from '../../../core/contract/samples.js';
import { isAlignmentName, isImportableName } from '../../../core/fastq/names.js';
import type { AnalysisInput } from '../../../pipeline/job.js';
import type { Database } from '../../platform/database/open.js';
import { only } from '../../platform/database/paging.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import type { Scope } from '../access/projects.js';
import type { SampleRow } from '../access/samples.js';
import type { Stored } from '../attachments/stored-input.js';
import { fileAsInput } from '../files/content.js';
import type { FileRow } from '../files/queries.js';
import { requireFiles } from './read-sets.js';
import { requireColumn } from './vcf-column.js';

/** A VCF, BAM or CRAM that the caller may use, which `field` of the input names. */
export async function requireImportable(
  scope: Scope,
  field: string,
  id: number,
): Promise<{ file: FileRow; kind: 'vcf' | 'alignment' }> {
  const file = only(await requireFiles(scope, field, [id]));
  if (!isImportableName(file.name)) throw fieldError(field, 'core:upload.notImportable', { file: file.name });
  return { file, kind: isAlignmentName(file.name) ? 'alignment' : 'vcf' };
}

export function importedOf({ import_file_id, import_column, import_further }: SampleRow): Sample['imported'] {
  if (import_file_id === null) return null;
  return {
    file_id: import_file_id,
    column: import_column,
    ...(import_further && { further: fromJson(import_further) }),
  };
}

export const importedFileIds = (imported: Sample['imported'] | undefined): number[] =>
  imported ? [imported.file_id, ...(imported.further ?? [])] : [];

async function requireFurther(scope: Scope, first: FileRow, ids: number[] = []): Promise<FileRow[]> {
  const files: FileRow[] = [];
  for (const id of ids) files.push((await requireImportable(scope, 'imported', id)).file);
  const reads = [first, ...files].find(({ name }) => isAlignmentName(name));
  if (reads && files.length > 0)
    throw fieldError('imported', 'server:sample.furtherNotVcf', { file: reads.name });
  return files;
}

/** What a job reads for a sample that was imported; undefined for one that starts from FASTQ. */
export async function importedInput(
  scope: Scope,
  sample: SampleRow,
): Promise<Stored<AnalysisInput> | undefined> {
  const imported = importedOf(sample);
  if (!imported) return undefined;
  const { file, kind } = await requireImportable(scope, 'imported', imported.file_id);
  if (kind === 'alignment') return { kind, file: fileAsInput(file) };
  const further = (await requireFurther(scope, file, imported.further)).map(fileAsInput);
  return { kind, file: fileAsInput(file), column: imported.column, ...(further.length > 0 && { further }) };
}

/** Where a file is in use, or is erased with its sample, is read from `sample_files`. */
export async function saveFurtherVcfs(db: Database, sample: SampleRow): Promise<void> {
  const ids = importedFileIds(importedOf(sample));
  const rows = ids.map((file_id) => ({ sample_id: sample.id, file_id, read_set: 0, track: 'VCF' as const }));
  if (rows.length > 1) await db.insertInto('sample_files').values(rows).execute();
}

/** The columns that an edit sets. A sample starts either from FASTQ files or from imported ones. */
export async function importChanges(
  context: Scope & Pick<Services, 'storage'>,
  { imported, read_sets, file_ids }: Omit<ParsedInputOf<typeof samples.update>, 'id'>,
): Promise<Partial<Pick<SampleRow, 'import_file_id' | 'import_column' | 'import_further'>>> {
  const hasReads = Boolean((read_sets ?? file_ids)?.length);
  if (!imported) return hasReads ? { import_file_id: null, import_column: null, import_further: null } : {};
  if (hasReads) throw fieldError('imported', 'server:sample.readsAndImport');
  const { file, kind } = await requireImportable(context, 'imported', imported.file_id);
  const column = (kind === 'vcf' && imported.column) || null;
  const ids = [...new Set(imported.further)].filter((id) => id !== file.id).sort((a, b) => a - b);
  const further = await requireFurther(context, file, ids);
  if (kind === 'vcf') await requireColumn(context, file, column, further);
  return {
    import_file_id: file.id,
    import_column: column,
    import_further: ids.length > 0 ? toJson(ids) : null,
  };
}
