import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { MutationType, Profile } from '../../core/analysis/kinds.js';
import { InputError } from '../../core/errors.js';
import { RESULT_FILES } from '../job.js';
import type { Provenance } from '../provenance.js';

/** What a validation has to record of the analysis that made the calls. */
export interface Origin {
  type: MutationType;
  profile: Profile;
  fasta: string;
  /** Varya's own version and each program's. */
  versions: Record<string, string | null>;
}

export async function readOrigin(provenanceFile: string): Promise<Origin> {
  const { varya, programs, settings, reference } = JSON.parse(
    await readFile(provenanceFile, 'utf8'),
  ) as Provenance;
  return {
    type: settings.type,
    profile: settings.profile,
    fasta: reference.fasta.path,
    versions: { varya, ...programs },
  };
}

/** One sample's folder from `varya run`. Its coverage table, where it has one, also serves as the list of its targets. */
export async function readResultFolder(folder: string): Promise<Origin & { targets: string | undefined }> {
  const origin = await readOrigin(join(folder, RESULT_FILES.provenance)).catch((cause: unknown) => {
    throw new InputError('validation:notResult', { folder }, { cause });
  });
  const coverage = join(folder, RESULT_FILES.coverage);
  return { ...origin, targets: existsSync(coverage) ? coverage : undefined };
}
