import { VaryaError } from '../../core/errors.js';
import { programVersion, REQUIRED_PROGRAMS, type RequiredProgram } from './catalogue.js';
import { findProgram } from './locate.js';

/** Where no option is named, the floor only keeps out releases much older than the tested ones. */
export const LEAST_VERSIONS: Record<RequiredProgram, string> = {
  // --dont_eval_duplication
  fastp: '0.22.0',
  bwa: '0.7.17',
  minimap2: '2.17',
  samblaster: '0.1.25',
  // markdup --barcode-tag
  samtools: '1.16',
  bcftools: '1.10',
  freebayes: '1.3',
};

export interface OldProgram {
  name: RequiredProgram;
  path: string;
  version: string;
  least: string;
}

/** What follows the numbers, as in `0.7.17-r1188`, does not count. */
export function isTooOld(name: RequiredProgram, version: string): boolean {
  const numbers = (/^[\d.]+/.exec(version)?.[0] ?? '').split('.').map(Number);
  const differences = LEAST_VERSIONS[name].split('.').map((least, at) => (numbers[at] ?? 0) - Number(least));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

export type ProgramVersions = [name: RequiredProgram, version: string | null][];

export const programVersions = (signal?: AbortSignal): Promise<ProgramVersions> =>
  Promise.all(REQUIRED_PROGRAMS.map(async (name) => [name, await programVersion(name, signal)]));

/** One that is missing or does not start is not among them: that shows when it is run. */
function oldAmong(versions: ProgramVersions): OldProgram[] {
  return versions.flatMap(([name, version]) => {
    const path = findProgram(name);
    return path && version && isTooOld(name, version)
      ? [{ name, path, version, least: LEAST_VERSIONS[name] }]
      : [];
  });
}

export const oldPrograms = async (signal?: AbortSignal): Promise<OldProgram[]> =>
  oldAmong(await programVersions(signal));

/** A worker may run on another machine than the one that was set up. */
export async function requireFitPrograms(signal?: AbortSignal): Promise<ProgramVersions> {
  const versions = await programVersions(signal);
  const [old] = oldAmong(versions);
  if (old) throw new VaryaError('programs:tooOld', { ...old });
  return versions;
}
