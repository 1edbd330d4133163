import { InputError } from '../../../core/errors.js';
import { chooseColumn, columnBeside, defaultSample } from '../../../genomics/formats/vcf/calls.js';
import type { VcfHeader } from '../../../genomics/formats/vcf/header.js';
import { readVcfHeader } from '../../../genomics/formats/vcf/reader.js';
import { fieldError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import type { FileRow } from '../files/queries.js';

/** The server itself reads it, and not a worker, so a file that is all header must not fill its memory. */
const HEADER_LIMITS = { maxBytes: 16 * 1024 ** 2, maxLineBytes: 1024 ** 2 };

/** Undefined where it cannot be had at once. The analysis then says what is wrong. */
async function headerOf(
  { storage }: Pick<Services, 'storage'>,
  file: FileRow,
): Promise<VcfHeader | undefined> {
  if (file.external) return undefined;
  const source = file.link_path
    ? { name: file.name, path: file.link_path }
    : { name: file.name, path: file.storage_key, open: () => storage.read(file.storage_key) };
  try {
    return await readVcfHeader(source, HEADER_LIMITS);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Refuses a column that the VCF lacks, and none where it has several, before an analysis is paid for. */
export async function requireColumn(
  services: Pick<Services, 'storage'>,
  file: FileRow,
  column: string | null,
  further: FileRow[] = [],
): Promise<void> {
  const header = await headerOf(services, file);
  try {
    if (!header) return;
    chooseColumn(header, file.name, column);
    for (const other of further) {
      const its = await headerOf(services, other);
      if (its) columnBeside(its, other.name, column ?? defaultSample(header));
    }
  } catch (error) {
    throw error instanceof InputError ? fieldError('imported.column', error.key, error.params) : error;
  }
}
