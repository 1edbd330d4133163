// Whether a tumour's small call is the tumour's own, and whether it is one that tumours select for.
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { AnnotatedCall } from '../../core/variants/variant.js';
import { SOMATIC_DATABASES } from '../classification/amp.js';

/** `unclear` is on as many reads as an inherited allele, and in no population. `unknown` could not be looked up. */
export type Origin = 'somatic' | 'inherited' | 'unclear' | 'unknown';

export function originOf(call: AnnotatedCall): Origin {
  if (call.somatic_status === 'somatic') return 'somatic';
  if (call.somatic_status !== null && call.somatic_status !== 'unknown') return 'inherited';
  if (isNotLoaded(call, 'gnomad_g_max') && isNotLoaded(call, 'gnomad_e_max')) return 'unknown';
  // At any frequency, which agrees best with an exome's burden (Vega et al. 2021).
  if (Math.max(call.gnomad_g_max ?? 0, call.gnomad_e_max ?? 0) > 0) return 'inherited';
  return call.flags?.includes('probable_germline') ? 'unclear' : 'somatic';
}

/** By any source that the reference has. */
export function isKnownDriver(call: AnnotatedCall): boolean {
  return (
    call.cancer_hotspot !== null ||
    // A name with a question mark is of a class that the call may not be in.
    (call.civic_variants?.split('&').some((name) => !name.endsWith('?')) ?? false) ||
    /oncogenic\b/i.test(call.clinvar_ONC ?? '') ||
    /Tier_II?_/.test(call.clinvar_SCI ?? '') ||
    /pathogenic\b/i.test(call.clinvar_CLNSIG ?? '') ||
    SOMATIC_DATABASES.some((name) => call.extra?.[name] != null)
  );
}
