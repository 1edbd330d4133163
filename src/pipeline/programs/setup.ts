import { toFailure, VaryaError } from '../../core/errors.js';
import type { Message } from '../../core/i18n/translate.js';
import { cacheFolder } from '../../core/node/folders.js';
import { programVersion, REQUIRED_PROGRAMS } from './catalogue.js';
import { canInstallDebianPackages, installDebianPackages, writeLauncher } from './debian.js';
import { findProgram } from './locate.js';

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

async function install(missing: string[], { signal, say }: SetupOptions): Promise<void> {
  const params = { programs: missing.join(', '), command: installCommand(missing) };
  if (!canInstallDebianPackages()) throw new VaryaError('programs:installYourself', params);
  say({ key: 'programs:installing', params: { programs: params.programs, folder: cacheFolder() } });
  try {
    const unpacked = await installDebianPackages(missing, signal);
    for (const name of missing) await writeLauncher(name, `usr/bin/${name}`, unpacked);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new VaryaError('programs:installFailed', { ...params, reason: toFailure(cause) }, { cause });
  }
}

/** Starts each required program to learn its version. Throws for one that is there and does not run. */
export function describePrograms(signal?: AbortSignal): Promise<FoundProgram[]> {
  return Promise.all(
    REQUIRED_PROGRAMS.map(async (name) => {
      const path = findProgram(name);
      if (!path) throw new VaryaError('programs:missing', { program: name });
      const version = await programVersion(name, signal);
      if (!version) throw new VaryaError('programs:broken', { path, command: installCommand([name]) });
      return { name, path, version };
    }),
  );
}

/** Installs the programs that are missing. When none is, it starts nothing and says nothing. */
export async function ensurePrograms(options: SetupOptions): Promise<void> {
  const missing = REQUIRED_PROGRAMS.filter((name) => !findProgram(name));
  if (missing.length === 0) return;
  await install(missing, options);
  await describePrograms(options.signal);
}
