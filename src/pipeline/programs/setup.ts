import { join } from 'node:path';
import { toFailure, VaryaError } from '../../core/errors.js';
import type { Message } from '../../core/i18n/translate.js';
import { cacheFolder } from '../../core/node/folders.js';
import { programVersion, REQUIRED_PROGRAMS, type RequiredProgram } from './catalogue.js';
import {
  canInstallDebianPackages,
  installDebianPackages,
  installFromDebian12,
  writeLauncher,
} from './debian.js';
import { findProgram, launcherFolder, passOver } from './locate.js';
import { isTooOld, LEAST_VERSIONS, oldPrograms } from './versions.js';

export interface SetupOptions {
  signal?: AbortSignal;
  say(message: Message): void;
}

export interface FoundProgram {
  name: string;
  path: string;
  version: string;
}

/** The one line that installs programs on a system where Varya cannot. */
export function installCommand(programs: string[], platform = process.platform): string {
  const names = programs.join(' ');
  if (platform !== 'darwin') return `conda install -c conda-forge -c bioconda ${names}`;
  return `brew install ${names.replace('samblaster', 'brewsci/bio/samblaster')}`;
}

async function hasFitLauncher(name: RequiredProgram, signal?: AbortSignal): Promise<boolean> {
  const version = await programVersion(join(launcherFolder(), name), signal);
  return version !== null && !isTooOld(name, version);
}

async function install(wanted: RequiredProgram[], { signal, say }: SetupOptions): Promise<void> {
  const programs = wanted.map((name) => `${name} ≥ ${LEAST_VERSIONS[name]}`).join(', ');
  const params = { programs, command: installCommand(wanted) };
  if (!canInstallDebianPackages()) throw new VaryaError('programs:installYourself', params);
  say({ key: 'programs:installing', params: { programs, folder: cacheFolder() } });
  try {
    const unpacked = await installDebianPackages(wanted, signal);
    const old: RequiredProgram[] = [];
    for (const name of wanted) {
      await writeLauncher(name, `usr/bin/${name}`, unpacked);
      if (!(await hasFitLauncher(name, signal))) old.push(name);
    }
    if (old.length === 0) return;
    say({ key: 'programs:installingNewer', params: { programs: old.join(', ') } });
    const newer = await installFromDebian12(old, signal);
    for (const name of old) await writeLauncher(name, `usr/bin/${name}`, newer);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new VaryaError('programs:installFailed', { ...params, reason: toFailure(cause) }, { cause });
  }
}

/** Starts each required program to learn its version. Throws for one that is there and does not run, or is too old. */
export function describePrograms(signal?: AbortSignal): Promise<FoundProgram[]> {
  return Promise.all(
    REQUIRED_PROGRAMS.map(async (name) => {
      const path = findProgram(name);
      if (!path) throw new VaryaError('programs:missing', { program: name });
      const version = await programVersion(name, signal);
      if (!version) throw new VaryaError('programs:broken', { path, command: installCommand([name]) });
      if (isTooOld(name, version))
        throw new VaryaError('programs:tooOld', { name, path, version, least: LEAST_VERSIONS[name] });
      return { name, path, version };
    }),
  );
}

/** Installs the programs that are missing or too old. When none is, it says nothing. */
export async function ensurePrograms(options: SetupOptions): Promise<void> {
  const { signal, say } = options;
  const old = await oldPrograms(signal);
  const wanted = REQUIRED_PROGRAMS.filter((name) => !findProgram(name));
  if (old.length + wanted.length === 0) return;
  for (const program of old) {
    say({ key: 'programs:replacing', params: { ...program } });
    if (!(await hasFitLauncher(program.name, signal))) wanted.push(program.name);
  }
  if (wanted.length > 0) await install(wanted, options);
  for (const { path } of old) passOver(path);
  await describePrograms(signal);
}
