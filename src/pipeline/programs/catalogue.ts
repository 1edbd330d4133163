import { basename } from 'node:path';
import { findProgram } from './locate.js';
import { runProgram } from './run.js';

/** What every installation needs. Debian, Bioconda and Homebrew all name the package after its program. */
export const REQUIRED_PROGRAMS = [
  'fastp',
  'bwa',
  'minimap2',
  'samblaster',
  'samtools',
  'bcftools',
  'freebayes',
] as const;
export type RequiredProgram = (typeof REQUIRED_PROGRAMS)[number];

/** The version that a program reports, or null if it is missing or does not start. */
export async function programVersion(program: string, signal?: AbortSignal): Promise<string | null> {
  if (!findProgram(program)) return null;
  let stderr = '';
  // bwa has no such option: it states its version in its usage text, and exits with 1.
  const args = basename(program) === 'bwa' ? [] : ['--version'];
  const stdout = await runProgram([program, ...args], {
    signal,
    onStderr: (_, text) => (stderr = text),
  }).catch(() => '');
  signal?.throwIfAborted();
  if (/error while loading|not found|library not loaded/i.test(stderr)) return null;
  return /\d+\.\d+[\w.+-]*/.exec(stdout || stderr)?.[0] ?? null;
}
