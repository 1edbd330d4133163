import type { MutationType, Profile } from '../core/analysis/kinds.js';
import type { CallerName } from './callers/registry.js';
import type { Aligner } from './references/indexes.js';

export interface ProfileSettings {
  aligner: Aligner;
  /** Used when the panel names none. */
  callers: Record<MutationType, CallerName[]>;
}

export const PROFILE_SETTINGS: Record<Profile, ProfileSettings> = {
  standard: {
    aligner: 'bwa',
    callers: { germ: ['freebayes', 'bcftools'], somat: ['freebayes', 'bcftools'] },
  },
  // bcftools expects whole chromosome copies, so alone it would be blind to a tumour's low fractions.
  fast: { aligner: 'minimap2', callers: { germ: ['bcftools'], somat: ['freebayes'] } },
};
