import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isEventKind, isIndexedKind, type IndexedKind, type Source } from '../../core/analysis/reference.js';
import { InputError } from '../../core/errors.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { cachedDigest, stampName } from '../../genomics/digest-cache.js';
import { buildNamedIn, type Build } from '../../genomics/formats/build.js';
import { IndexedFile, indexFits } from '../../genomics/formats/tabix/indexed-file.js';
import { fillOf } from '../../genomics/sources/indexed-source.js';
import { readLayout, statedVersion, type SourceLayout } from '../../genomics/sources/layout.js';
import { buildOnce } from '../build-once.js';
import { writeIndexedEvents } from './index-events.js';
import { writeIndexedCopy } from './index-source.js';

/** A source as a person or a download gave it. What it leaves out is found from the file. */
export type GivenSource = Omit<Source, 'version' | 'index'> & { version?: string };

interface Inspection {
  version: string;
  build: Build | null;
  /** The file's own index, if it has one that fits. */
  index: string | null;
  isTable?: boolean;
}

const CHECKSUM_DIGITS = 12;

/** A table with a place for each build may be indexed by the other's. */
async function isIndexedAs(layout: SourceLayout, path: string, index: string): Promise<boolean> {
  if (layout.format !== 'table') return true;
  const file = await IndexedFile.open(path, index);
  await file.close();
  return file.columns.chrom === layout.chrom && file.columns.start === layout.start;
}

async function ownIndex(path: string, layout: SourceLayout): Promise<string | null> {
  for (const index of [`${path}.tbi`, `${path}.csi`])
    if (existsSync(index) && (await indexFits(path, index)) && (await isIndexedAs(layout, path, index)))
      return index;
  return null;
}

async function inspectIndexed(
  kind: IndexedKind,
  source: GivenSource,
  home: string,
  build: Build | null,
): Promise<Inspection> {
  const { path } = source;
  const layout = await readLayout({ path, name: path }, kind, build);
  fillOf(kind, layout, source);
  const index = await ownIndex(path, layout);
  // The index's checksum changes with the data, and spares reading hundreds of gigabytes.
  const version =
    statedVersion(layout.header, basename(path)) ??
    (await rememberedSha256(index ?? path, home)).slice(0, CHECKSUM_DIGITS);
  return { version, build: layout.build, index, isTable: layout.format === 'table' };
}

async function statedBuild({ kind, path }: GivenSource, remarks: string[]): Promise<Build | null> {
  if (kind === 'gnomad_sv' || kind === 'gnomad_cnv') {
    const { build } = await readLayout({ path, name: path }, kind);
    // Their headers need not name it, and each release is on one build.
    const release = /gnomad[._]v(\d)/i.exec(basename(path))?.[1];
    return build ?? (release ? (release === '2' ? 'GRCh37' : 'GRCh38') : null);
  }
  const buildLines = remarks.filter((line) =>
    /^#([#!](genome-build|description)|Genomic Locations)/.test(line),
  );
  return kind === 'genes' || kind === 'dosage' ? buildNamedIn(buildLines.join('\n')) : null;
}

async function inspectOther({ kind, path }: GivenSource, home: string): Promise<Inspection> {
  let remarks: string[] = [];
  for await (const { lines } of readLines({ path, name: path })) {
    remarks = lines.filter((line) => /^(#|data-version:|"?FILE CREATED)/.test(line));
    break;
  }
  const release = remarks
    .map((line) =>
      /^#!annotation-source (.+)|^# Generated: (\S+)|^data-version: .*?([\d-]+)(?:\/\S+\.o(?:bo|wl))?$|^#(\d\d \w{3},\d{4})|^(?:"?FILE CREATED|#date|#version): ([\d-]+)/
        .exec(line)
        ?.slice(1)
        .join(''),
    )
    .find(Boolean);
  const version =
    statedVersion([], basename(path)) ??
    release ??
    (await rememberedSha256(path, home)).slice(0, CHECKSUM_DIGITS);
  return { version, build: await statedBuild({ kind, path }, remarks), index: null };
}

/**
 * Checks that a file is what it is given as and is of the genome's build, finds its version, and indexes a copy
 * in the home if it has no index of its own. All of it is remembered until the file changes.
 */
export async function prepareSource(
  source: GivenSource,
  { home, build, signal }: { home: string; build: Build | null; signal?: AbortSignal },
): Promise<Source> {
  const { kind, path } = source;
  const paths = [path, ...[`${path}.tbi`, `${path}.csi`].filter((index) => existsSync(index))];
  const found = await cachedDigest({ home, name: `inspected/${kind}-${build ?? 'custom'}`, paths }, () =>
    isIndexedKind(kind) ? inspectIndexed(kind, source, home, build) : inspectOther(source, home),
  );
  if (build && found.build && found.build !== build)
    throw new InputError('references:source.otherBuild', { file: path, stated: found.build, build });
  const prepared = { ...source, version: source.version ?? found.version };
  if (!isIndexedKind(kind) && !isEventKind(kind)) return prepared;
  if (found.index) return { ...prepared, index: found.index };

  const file = { path, name: path };
  // One table may serve both builds, each by a copy in its own order.
  const suffix = build === 'GRCh37' && (found.isTable || kind === 'clinvar_sv') ? `-${build}` : '';
  const folder = await buildOnce(
    join(home, 'cache/indexed', (await stampName([path])) + (isEventKind(kind) ? `-${kind}` : '') + suffix),
    async (draft) =>
      isEventKind(kind)
        ? writeIndexedEvents(file, { kind, build, signal }, join(draft, 'data.gz'))
        : writeIndexedCopy(file, await readLayout(file, kind, build), join(draft, 'data.gz'), signal),
    signal,
  );
  return { ...prepared, path: join(folder, 'data.gz'), index: join(folder, 'data.gz.tbi') };
}
