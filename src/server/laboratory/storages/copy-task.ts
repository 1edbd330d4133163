import type { Workplace } from '../../platform/jobs/perform.js';
import type { Services } from '../../platform/services.js';
import { fetchFile } from '../external-files/fetch-file.js';
import type { ExternalFile } from '../external-files/source.js';

export interface CopyPayload {
  /** Clients know the file by this key from the start, so the copy goes there once it is whole and checked. */
  key: string;
  from: ExternalFile;
}

export async function run(
  { key, from }: CopyPayload,
  workplace: Workplace,
  { clock }: Pick<Services, 'clock'>,
): Promise<{ sha256: string }> {
  const { path, sha256 } = await fetchFile(workplace, from, clock);
  await workplace.storage.moveIn(key, path);
  return { sha256 };
}
