import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { samples } from '../../../core/contract/samples.js';
import { isAlignmentName, isImportableName } from '../../../core/fastq/names.js';
import type { AnalysisInput } from '../../../pipeline/job.js';
import { only } from '../../platform/database/paging.js';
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

/** What a job reads for a sample that was imported; undefined for one that starts from FASTQ. */
export async function importedInput(
  scope: Scope,
  { import_file_id, import_column }: SampleRow,
): Promise<Stored<AnalysisInput> | undefined> {
  if (import_file_id === null) return undefined;
  const { file, kind } = await requireImportable(scope, 'imported', import_file_id);
  return kind === 'vcf'
    ? { kind, file: fileAsInput(file), column: import_column }
    : { kind, file: fileAsInput(file) };
}

/** The columns that an edit sets. A sample starts either from FASTQ files or from one imported file. */
export async function importChanges(
  context: Scope & Pick<Services, 'storage'>,
  { imported, read_sets, file_ids }: Omit<ParsedInputOf<typeof samples.update>, 'id'>,
): Promise<Partial<Pick<SampleRow, 'import_file_id' | 'import_column'>>> {
  const hasReads = Boolean((read_sets ?? file_ids)?.length);
  if (!imported) return hasReads ? { import_file_id: null, import_column: null } : {};
  if (hasReads) throw fieldError('imported', 'server:sample.readsAndImport');
  const { file, kind } = await requireImportable(context, 'imported', imported.file_id);
  const column = (kind === 'vcf' && imported.column) || null;
  if (kind === 'vcf') await requireColumn(context, file, column);
  return { import_file_id: imported.file_id, import_column: column };
}
