import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { VaryaError } from '../../core/errors.js';
import type { Layout } from './layout.js';

interface Manifest {
  files?: string[];
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

const readManifest = async (folder: string) =>
  JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as Manifest;

/** Where Node looks for a package from `folder`, nearest first. */
function searchPaths(folder: string, name: string): string[] {
  const here = join(folder, 'node_modules', name);
  return dirname(folder) === folder ? [here] : [here, ...searchPaths(dirname(folder), name)];
}

/** The real folders of the packages that one needs at run time, by name. */
async function dependenciesOf(folder: string): Promise<Map<string, string>> {
  const manifest = await readManifest(folder);
  const { dependencies, optionalDependencies = {}, peerDependencies = {}, peerDependenciesMeta } = manifest;
  const peers = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta?.[name]?.optional);
  const found = new Map<string, string>();
  for (const name of [...Object.keys({ ...dependencies, ...optionalDependencies }), ...peers]) {
    // npm may have installed a native package's build for musl beside the one for glibc.
    if (name.endsWith('-musl')) continue;
    const path = searchPaths(folder, name).find((each) => existsSync(join(each, 'package.json')));
    if (path) found.set(name, await realpath(path));
    else if (!(name in optionalDependencies) && !peers.includes(name))
      throw new VaryaError('bundle:packageMissing', { name, folder });
  }
  return found;
}

/**
 * Lays out a package with all that it needs, however those were installed: each at the top of `node_modules`, or
 * under its dependent where another version has that place. Gives each one's source by its place.
 */
export async function placePackages(name: string, root: string): Promise<Map<string, string>> {
  const placed = new Map([[join('node_modules', name), root]]);
  // A map's iterator also visits what is added on the way.
  for (const [place, folder] of placed) {
    for (const [needed, source] of await dependenciesOf(folder)) {
      const seen = searchPaths(place, needed).find((each) => placed.has(each));
      if (!seen) placed.set(join('node_modules', needed), source);
      else if (placed.get(seen) !== source) placed.set(join(place, 'node_modules', needed), source);
    }
  }
  return placed;
}

/** Adds Varya as npm would publish it, with its dependencies. Returns the paths of their native addons. */
export async function addPackages(layout: Layout, root: string): Promise<string[]> {
  const published = [...((await readManifest(root)).files ?? []), 'package.json', 'README.md', 'LICENSE'];
  const addons: string[] = [];
  for (const [place, folder] of await placePackages('varya', root)) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const { name } = entry;
      if (name === 'node_modules' || (folder === root && !published.includes(name))) continue;
      await layout.link(join(place, name), join(folder, name));
      if (name.endsWith('.node') && entry.isFile()) addons.push(join(folder, name));
    }
  }
  return addons;
}
