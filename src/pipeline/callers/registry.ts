import type { CALLER_NAMES, MutationType } from '../../core/analysis/kinds.js';
import { InputError, VaryaError } from '../../core/errors.js';
import type { AnalysisJob } from '../job.js';
import { PROFILE_SETTINGS } from '../profiles.js';
import { findProgram } from '../programs/locate.js';
import type { Caller } from './caller.js';
import { bcftools, freebayes } from './pileup-callers.js';
import { haplotypeCaller, mutect2, strelka } from './site-callers.js';

/** By the names that calls carry, which are also those that an imported VCF's caller gets. */
export const CALLERS = { freebayes, bcftools, gatk: haplotypeCaller, mutect2, strelka } satisfies Record<
  (typeof CALLER_NAMES)[number],
  Caller
>;
export type CallerName = keyof typeof CALLERS;

/** Also as the specification writes them: GATK4 HC, GATK4 Mutect2, Strelka2. */
function callerNamed(written: string): CallerName {
  const name = written
    .toLowerCase()
    .replace(/[\s_-]/g, '')
    .replace(/^(gatk4?)?(hc|haplotypecaller)$|^gatk4$/, 'gatk')
    .replace(/^gatk4?mutect2$/, 'mutect2')
    .replace(/^strelka2$/, 'strelka');
  if (name === 'dragen') throw new InputError('pipeline:caller.importOnly');
  if (Object.hasOwn(CALLERS, name)) return name as CallerName;
  throw new InputError('pipeline:caller.unknown', {
    caller: written,
    known: Object.keys(CALLERS).join(', '),
  });
}

/** A panel may list the callers of both mutation types. These are the ones that suit. */
export function suitedCallers(written: string[], type: MutationType, isPair = false): CallerName[] {
  const asked = written.map(callerNamed);
  const suits = ({ types, programsForPair }: Caller) => types.includes(type) || (isPair && programsForPair);
  const names = [...new Set(asked)].filter((name) => suits(CALLERS[name]));
  if (names.length === 0)
    throw new InputError('pipeline:caller.wrongType', { caller: asked.join(', '), type });
  return names;
}

/** The callers of an analysis. One that is asked for and missing is an error, since another set of callers is another test. */
export function chooseCallers({ panel, profile, type, normal }: AnalysisJob): CallerName[] {
  const names =
    panel.callers.length > 0
      ? suitedCallers(panel.callers, type, normal !== undefined)
      : PROFILE_SETTINGS[profile].callers;
  for (const caller of names) {
    const { programs, programsForPair = programs } = CALLERS[caller];
    const program = (normal ? programsForPair : programs).find((each) => !findProgram(each));
    if (program) throw new VaryaError('pipeline:caller.notInstalled', { caller, program });
  }
  return names;
}
