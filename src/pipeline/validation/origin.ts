import { readFile } from 'node:fs/promises';
import type { MutationType, Profile } from '../../core/analysis/kinds.js';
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
