// Each program travels with every library that it loads, glibc and its loader included, and is started through that
// loader. So it needs nothing of a system whose own glibc is older than the one it was built for.
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { VaryaError } from '../../core/errors.js';
import { readLauncher, type Launched } from '../programs/debian.js';
import { runProgram } from '../programs/run.js';
import type { Layout } from './layout.js';

/** glibc opens these only while it runs: to end a thread, and before 2.34 to look up a host's name. */
const OPENED_LATER = ['libgcc_s.so.1', 'libnss_files.so.2', 'libnss_dns.so.2', 'libresolv.so.2'];

interface Linkage {
  loader?: string;
  /** Paths by the names that they are asked for. */
  libraries: Map<string, string>;
}

async function isElf(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  return buffer.toString('latin1') === '\x7fELF';
}

export function parseLdd(listing: string, path: string): Linkage {
  const library = /^\s*(\S+) => not found/m.exec(listing)?.[1];
  if (library) throw new VaryaError('bundle:libraryMissing', { path, library });
  const linkage: Linkage = { libraries: new Map() };
  for (const [, name, found] of listing.matchAll(/^\s*(?:(.+?) => )?(\/.*) \(0x[\da-f]+\)$/gm)) {
    if (/^ld(-linux|64)[^/]*$/.test(basename(found!))) linkage.loader = found;
    else linkage.libraries.set(basename(name ?? found!), found!);
  }
  return linkage;
}

async function linkageOf(
  { program: path, libraryPath, loader }: Launched,
  signal?: AbortSignal,
): Promise<Linkage> {
  // ldd would ask the system's loader, which cannot take another system's C library.
  if (loader)
    return parseLdd(
      await runProgram([loader, '--library-path', libraryPath, '--list', path], { signal }),
      path,
    );
  const LD_LIBRARY_PATH = [libraryPath, process.env.LD_LIBRARY_PATH].filter(Boolean).join(':');
  const listing = await runProgram(['ldd', path], { signal, env: { LD_LIBRARY_PATH } }).catch(
    (error: unknown) => {
      const isStatic = /not a dynamic executable/.test(String((error as VaryaError).params?.text));
      if (!isStatic) throw error;
      return '';
    },
  );
  return parseLdd(listing, path);
}

/** Adds `programs/<name>`, which runs the program from `lib/<name>`. `addons` are libraries that it will open itself. */
export async function addProgram(
  layout: Layout,
  { name, path, addons = [] }: { name: string; path: string; addons?: string[] },
  signal?: AbortSignal,
): Promise<void> {
  const found = (await isElf(path)) ? { program: path, libraryPath: '' } : await readLauncher(path);
  if (!found || !(await isElf(found.program))) throw new VaryaError('bundle:script', { path });
  const { loader, libraries } = await linkageOf(found, signal);
  const libc = libraries.get('libc.so.6');
  const others = libc ? OPENED_LATER.map((each) => [each, join(dirname(libc), each)] as const) : [];
  for (const addon of addons)
    others.push(...(await linkageOf({ program: addon, libraryPath: '' }, signal)).libraries);
  for (const [library, source] of others)
    if (!libraries.has(library) && existsSync(source)) libraries.set(library, source);

  // Two programs may want different builds of one library. Those that they share are stored once, as hard links.
  const folder = `lib/${name}`;
  await layout.link(`${folder}/${name}`, found.program);
  for (const [library, source] of libraries) await layout.link(`${folder}/${library}`, source);
  if (loader) await layout.link(`${folder}/ld.so`, loader);
  const loading = loader ? `"$root/${folder}/ld.so" --inhibit-cache --library-path "$root/${folder}" ` : '';
  await layout.writeScript(`programs/${name}`, `${loading}"$root/${folder}/${name}"`);
}
