import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder } from '../../core/node/folders.js';
import { buildOnce } from '../build-once.js';
import { findProgram, launcherFolder } from './locate.js';
import { runProgram } from './run.js';

/** Packages unpacked into a folder of the user's own. */
export interface UnpackedPackages {
  /** Stands for `/`: a program is at `<root>/usr/bin/<name>`. */
  root: string;
  /** The value of LD_LIBRARY_PATH that its programs need. */
  libraryPath: string;
  /** Packages of another system bring their own C library, and are started through its loader. */
  loader?: string;
}

/** The release whose builds are tested. */
const DEBIAN_12 = 'http://deb.debian.org/debian bookworm main';
const KEYRING = 'usr/share/keyrings/debian-archive-keyring.gpg';

/** True on Debian, Ubuntu and their relatives. */
export function canInstallDebianPackages(): boolean {
  return existsSync('/etc/debian_version') && ['apt-get', 'dpkg-deb'].every(findProgram);
}

/** Downloads the packages, with whatever they need that the system lacks. apt keeps its state in `work`. */
async function download(
  packages: string[],
  work: string,
  more: string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const archives = join(work, 'archives');
  for (const folder of [archives, join(work, 'lists')])
    await mkdir(join(folder, 'partial'), { recursive: true });
  // The system's hooks are written for root and for the system's own folders.
  const settings = join(work, 'apt.conf');
  const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'];
  await writeFile(settings, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(''));
  const options = [
    `Dir::State::Lists=${join(work, 'lists')}`,
    `Dir::Cache=${work}`,
    `Dir::Cache::Archives=${archives}`,
    'Debug::NoLocking=true',
    'Acquire::Languages=none',
    'Acquire::Retries=3',
    ...more,
  ].flatMap((option) => ['-o', option]);
  const apt = (...args: string[]) =>
    runProgram(['apt-get', '-q', '-c', settings, ...options, ...args], { signal });

  // One broken third-party source fails the update, and need not stop the download.
  const updateError = await apt('update').then(
    () => null,
    (error: unknown) => error,
  );
  await apt(
    'install',
    '--yes',
    '--download-only',
    '--reinstall',
    '--no-install-recommends',
    ...packages,
  ).catch((error: unknown) => Promise.reject(updateError ?? error));
  return (await readdir(archives))
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name));
}

/** Some libraries lie a level down, where a system finds them through links that installation would make. */
async function libraryFolders(root: string): Promise<string[]> {
  const subfolders = async (folder: string) =>
    (await readdir(folder, { withFileTypes: true }).catch(() => []))
      .filter((entry) => entry.isDirectory())
      .map((entry) => join(folder, entry.name));
  const folders: string[] = [];
  for (const lib of [join(root, 'usr/lib'), join(root, 'lib')]) {
    const ofArchitecture = (await subfolders(lib)).filter((folder) => /-linux-gnu\w*$/.test(folder));
    folders.push(lib, ...ofArchitecture, ...(await Promise.all(ofArchitecture.map(subfolders))).flat());
  }
  const hasLibraries = async (folder: string) =>
    (await readdir(folder).catch(() => [])).some((name) => /^lib.*\.so(\.|$)/.test(name));
  const kept = await Promise.all(folders.map(hasLibraries));
  return folders.filter((_, index) => kept[index]);
}

/** `aptOptions` may write files of its own into apt's folder. */
async function unpackOnce(
  origin: string,
  packages: string[],
  aptOptions: (work: string) => Promise<string[]>,
  signal?: AbortSignal,
): Promise<UnpackedPackages> {
  const identity = [origin, process.arch, ...packages.toSorted()];
  const name = createHash('sha256').update(identity.join('\n')).digest('hex').slice(0, 16);
  const unpack = async (draft: string) => {
    const work = join(draft, '.apt');
    await mkdir(work);
    for (const archive of await download(packages, work, await aptOptions(work), signal))
      await runProgram(['dpkg-deb', '--extract', archive, draft], { signal });
    await rm(work, { recursive: true });
  };
  const root = await buildOnce(join(cacheFolder(), 'debian', name), unpack, signal);
  return { root, libraryPath: (await libraryFolders(root)).join(':') };
}

/** Unpacks the system's own packages into the user's cache, without root. A second call finds them there. */
export function installDebianPackages(packages: string[], signal?: AbortSignal): Promise<UnpackedPackages> {
  const release = readFileSync('/etc/debian_version', 'utf8').split('.')[0]!;
  return unpackOnce(release, packages, async () => [], signal);
}

/** For a system whose own packages are too old. They come with every library, so nothing of the system's is mixed in. */
export async function installFromDebian12(
  packages: string[],
  signal?: AbortSignal,
): Promise<UnpackedPackages> {
  const aptOptions = async (work: string) => {
    // Debian's keys come from the system's own sources, which the system already trusts.
    const keys = existsSync(`/${KEYRING}`)
      ? '/'
      : (await installDebianPackages(['debian-archive-keyring'], signal)).root;
    await writeFile(join(work, 'sources.list'), `deb [signed-by="${join(keys, KEYRING)}"] ${DEBIAN_12}\n`);
    await writeFile(join(work, 'status'), '');
    await mkdir(join(work, 'none'));
    return [
      `Dir::Etc::SourceList=${join(work, 'sources.list')}`,
      `Dir::Etc::SourceParts=${join(work, 'none')}`,
      `Dir::Etc::PreferencesParts=${join(work, 'none')}`,
      `Dir::State::Status=${join(work, 'status')}`,
    ];
  };
  const unpacked = await unpackOnce(DEBIAN_12, packages, aptOptions, signal);
  for (const folder of unpacked.libraryPath.split(':')) {
    const loader = (await readdir(folder)).find((name) => /^ld-linux.*\.so\.\d$/.test(name));
    if (loader) return { ...unpacked, loader: join(folder, loader) };
  }
  return unpacked;
}

const shellQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Lets `findProgram(name)` find an unpacked program, such as `usr/bin/bwa`. Returns the launcher's path. */
export async function writeLauncher(name: string, program: string, from: UnpackedPackages): Promise<string> {
  const libraries = `export LD_LIBRARY_PATH=${shellQuoted(from.libraryPath)}"\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"`;
  const start = `${shellQuoted(join(from.root, program))} "$@"`;
  const script = from.loader
    ? [
        '#!/bin/sh',
        `exec ${shellQuoted(from.loader)} --library-path ${shellQuoted(from.libraryPath)} ${start}`,
      ]
    : ['#!/bin/sh', from.libraryPath && libraries, `exec ${start}`];
  const launcher = join(launcherFolder(), name);
  const draft = `${launcher}.${randomUUID()}`;
  await mkdir(launcherFolder(), { recursive: true });
  await writeFile(draft, `${script.join('\n')}\n`, { mode: 0o755 });
  await rename(draft, launcher);
  return launcher;
}

export type Launched = Omit<UnpackedPackages, 'root'> & { program: string };

/** What a launcher starts, and with which libraries. Null for any other script. */
export async function readLauncher(launcher: string): Promise<Launched | null> {
  const script = await readFile(launcher, 'utf8');
  const unquoted = (text = '') => text.replaceAll(`'\\''`, "'");
  const loaded = /^#!\/bin\/sh\nexec '(.*)' --library-path '(.*)' '(.*)' "\$@"\n$/.exec(script);
  if (loaded)
    return { loader: unquoted(loaded[1]), libraryPath: unquoted(loaded[2]), program: unquoted(loaded[3]) };
  const found = /^#!\/bin\/sh\n(?:export LD_LIBRARY_PATH='(.*)'"\$\{.*)?\nexec '(.*)' "\$@"\n$/.exec(script);
  return found && { program: unquoted(found[2]), libraryPath: unquoted(found[1]) };
}
