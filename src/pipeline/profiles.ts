import type { Profile } from '../core/analysis/kinds.js';
import type { CallerName } from './callers/registry.js';
import type { Aligner } from './references/indexes.js';

export interface ProfileSettings {
  aligner: Aligner;
  /** Those that run beside Varya's own when the panel names none. */
  callers: CallerName[];
}

/** Outside callers add no true call to Varya's own in any benchmark, so nothing is left for `fast` to leave out. */
const STANDARD: ProfileSettings = { aligner: 'minimap2', callers: [] };

export const PROFILE_SETTINGS: Record<Profile, ProfileSettings> = {
  standard: STANDARD,
  fast: STANDARD,
  bwa: { aligner: 'bwa', callers: ['freebayes', 'bcftools'] },
};
