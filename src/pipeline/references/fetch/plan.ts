import { createHash } from 'node:crypto';
import { mkdir, statfs } from 'node:fs/promises';
import pLimit from 'p-limit';
import { InputError, toFailure, type Failure } from '../../../core/errors.js';
import { BUILDS, buildNamedIn, type Build } from '../../../genomics/formats/build.js';
import { mergeIntervals, subtractIntervals, type Interval } from '../../../genomics/intervals.js';
import { resolveGenome } from '../registry.js';
import { findRegistered, GENOME_PART, readParts, type Part } from '../store.js';
import { BRIEF_FREQUENCIES, FREQUENCY_PARTS, publishedParts, type PublishedPart } from './catalogue.js';
import {
  bytesOfRegions,
  exonsOf,
  installedRegions,
  padded,
  readCut,
  shareOf,
  withoutFrequencies,
  type Cut,
} from './regions.js';
import { probe, type Network, type RemoteFile } from './remote.js';

export interface FetchRequest {
  name: string;
  /** Part names. With neither: all that review needs; for an update, all that was downloaded before. */
  only?: string[];
  skip?: string[];
  isUpdate?: boolean;
  /** Adds regions to the frequencies, and leaves every other part as it is. */
  isFrequenciesOnly?: boolean;
  /** `panels`, `exons`, `all` or the path of a BED. By default the panels; with none and no frequencies yet, the exons. */
  regions?: string;
  /** The BED of each of the home's panels. */
  panels?: string[];
}

export interface PlannedPart {
  published: PublishedPart;
  files: RemoteFile[];
  /** All that it will be installed for, the earlier regions included. */
  cut: Cut;
  /** The installed part is of the same release, so only its new regions are downloaded. */
  isExtension: boolean;
  mirror: string | undefined;
  fingerprint: string;
  downloadBytes: number;
  diskBytes: number;
}

export interface Plan {
  name: string;
  build: Build;
  parts: PlannedPart[];
  /** Parts that need nothing: up to date, or registered from the site's own files. */
  current: string[];
  unavailable: { part: string; failure: Failure }[];
  downloadBytes: number;
  diskBytes: number;
  freeBytes: number;
  memoryBytes: number;
  seconds: number;
}

interface Planning {
  home: string;
  build: Build;
  installed: Map<string, Part>;
  request: FetchRequest;
  /** Each is judged by its own size. */
  areas: Cut[];
}

/** 100 Mbit/s. */
const ASSUMED_BYTES_PER_SECOND = 12.5e6;
/** An estimate: the gene model, or a large table while it is sorted. */
const MEMORY_BYTES = 2 * 2 ** 30;
/** With the aligner's index, which is built meanwhile, at over four bytes for each base. */
const MEMORY_WITH_INDEX_BYTES = 14 * 2 ** 30;
const PROBES_AT_ONCE = 6;

const isEmpty = (cut: Cut) => cut.length === 0;

/** The reference that a name means, and its build. `hg19` and `hg38` name the builds too. */
export async function fetchTarget(home: string, wanted: string): Promise<{ name: string; build: Build }> {
  const named = /^(GRCh3[78]|hg19|hg38|b37)$/i.test(wanted) ? buildNamedIn(wanted) : null;
  const name = (await findRegistered(home, wanted)) ?? (named && (await findRegistered(home, named)));
  if (!name && named) return { name: named, build: named };
  const isDownloaded = name && (await readParts(home, name)).get(GENOME_PART)?.download !== undefined;
  const assembly =
    (isDownloaded && buildNamedIn(name)) || (name && (await resolveGenome(home, name)).assembly);
  const build = BUILDS.find((each) => each === assembly);
  if (!name || !build) throw new InputError('references:fetch.onlyHuman', { name: wanted });
  return { name, build };
}

async function areasOf({ build, installed, request }: Omit<Planning, 'areas'>): Promise<Cut[]> {
  const { regions, panels = [], isUpdate, only = [] } = request;
  if (regions !== undefined && regions !== 'panels') return [await readCut(regions, build)];
  if (isUpdate && regions === undefined) return [];
  const areas = await Promise.all(panels.map((path) => readCut(path, build)));
  if (areas.length > 0 || regions === 'panels') return areas;
  // With no panel to go by, the first case may be any gene's.
  const hasFrequencies = FREQUENCY_PARTS.some((name) => installed.has(name));
  return hasFrequencies && only.every((name) => installed.has(name)) ? [] : ['exons'];
}

/** A part that is asked for by name is taken for every area, whatever that costs. */
async function wantedOf(published: PublishedPart, { request, areas, installed }: Planning): Promise<Cut[]> {
  if (request.only?.includes(published.name)) return areas;
  const shares = areas.map((area) => shareOf(published, area));
  if (published.name !== BRIEF_FREQUENCIES) return shares;
  const lacking = async (share: Cut) =>
    typeof share === 'string' ? share : withoutFrequencies(share, installed, ['gnomad_genomes']);
  const hasFullExons = ['gnomad_genomes', 'gnomad_exomes'].some((name) => {
    const part = installed.get(name);
    return part?.download?.regions === 'exons' || part?.sources.some(({ regions }) => !regions);
  });
  return hasFullExons ? [] : Promise.all(shares.map(lacking));
}

async function joinCuts(cuts: Cut[], { installed, home }: Planning): Promise<Cut> {
  if (cuts.includes('all')) return 'all';
  const targets = cuts.flatMap((cut) => (typeof cut === 'string' ? [] : cut));
  if (!cuts.includes('exons')) return mergeIntervals(targets);
  return targets.length === 0 ? 'exons' : mergeIntervals([...(await exonsOf(installed, home)), ...targets]);
}

const filesFor = <File extends { contig?: string }>(files: File[], cut: Cut): File[] =>
  files.filter(
    ({ contig }) => !contig || typeof cut === 'string' || cut.some(({ chrom }) => chrom === contig),
  );

function fingerprintOf({ revision }: PublishedPart, files: RemoteFile[], cut: Cut): string {
  // A file that carries no stamp cannot be known to be the same as yesterday's.
  const today = new Date().toISOString().slice(0, 10);
  const stamps = filesFor(files, cut).map(({ url, size, stamp }) => [url, size, stamp ?? today]);
  const identity = [cut, stamps, ...(revision ? [revision] : [])];
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16);
}

function bytesOf({ cut: cutting }: PublishedPart, files: RemoteFile[], cut: Cut, had: Interval[]): number {
  const regions = typeof cut === 'string' ? [] : subtractIntervals(padded(cut), had);
  const each = files.map(({ size, contig }) => {
    if (!cutting || cut === 'all') return size ?? 0;
    if (cut === 'exons') return (size ?? 0) * cutting.exonShare;
    return bytesOfRegions(
      regions.filter(({ chrom }) => chrom === (contig ?? chrom)),
      cutting,
      size ?? 0,
    );
  });
  return Math.round(each.reduce((sum, bytes) => sum + bytes, 0));
}

/** What it was cut to, and what it is to be: regions are only ever added. */
async function cutsOf(published: PublishedPart, planning: Planning): Promise<{ before: Cut; after: Cut }> {
  if (!published.cut) return { before: 'all', after: 'all' };
  const earlier = planning.installed.get(published.name);
  const regions = earlier?.download?.regions;
  const before = regions ? await readCut(regions, planning.build) : [];
  const had = regions ? await installedRegions(earlier) : [];
  const isNew = (cut: Cut) =>
    had !== 'all' &&
    (typeof cut === 'string' ? cut !== before : subtractIntervals(padded(cut), had).length > 0);
  const added = (await wantedOf(published, planning)).filter(isNew);
  return { before, after: added.length > 0 ? await joinCuts([before, ...added], planning) : before };
}

/** Null for a large source that no region is wanted of. */
async function planPart(
  published: PublishedPart,
  planning: Planning,
  given: Network,
): Promise<PlannedPart | 'current' | null> {
  const earlier = planning.installed.get(published.name);
  // A site's own file is replaced only when its part is asked for by name.
  if (earlier && !earlier.download && !planning.request.only?.includes(published.name)) return 'current';
  const { before, after: cut } = await cutsOf(published, planning);
  const needed = filesFor(published.files, cut);
  if (isEmpty(cut) || needed.length === 0) return null;
  if (planning.request.isFrequenciesOnly && cut === before) return 'current';

  const mirror = given.mirror ?? (earlier ?? planning.installed.get(GENOME_PART))?.download?.mirror;
  const files = await pLimit(PROBES_AT_ONCE).map(needed, (file) => probe(file, { ...given, mirror }));
  const fingerprint = fingerprintOf(published, files, cut);
  if (fingerprint === earlier?.download?.fingerprint) return 'current';
  const isExtension = fingerprintOf(published, files, before) === earlier?.download?.fingerprint;
  const had = isExtension ? await installedRegions(earlier) : [];
  const downloadBytes = bytesOf(published, files, cut, had === 'all' ? [] : had);
  const diskBytes = Math.round(downloadBytes * published.diskFactor);
  return { published, files, cut, isExtension, mirror, fingerprint, downloadBytes, diskBytes };
}

function chooseParts({ build, installed, request }: Planning): PublishedPart[] {
  const { only = [], skip = [], isUpdate, isFrequenciesOnly } = request;
  const parts = publishedParts(build);
  const names: string[] = parts.map(({ name }) => name);
  const unknown = [...only, ...skip].find((part) => !names.includes(part));
  if (unknown)
    throw new InputError('references:fetch.unknownPart', { part: unknown, parts: names.join(', ') });
  return parts.filter(({ name, isOptional, cut }) => {
    if (name === GENOME_PART && !installed.has(name)) return true;
    if (skip.includes(name)) return false;
    if (only.length > 0) return only.includes(name);
    const wasDownloaded = installed.get(name)?.download !== undefined;
    if (isUpdate) return wasDownloaded;
    return (!isOptional || wasDownloaded) && (!isFrequenciesOnly || cut !== undefined);
  });
}

/** Asks the publishers what they have, and works out what installing it takes. It downloads nothing. */
export async function planFetch(home: string, request: FetchRequest, network: Network): Promise<Plan> {
  if (request.isUpdate && !(await findRegistered(home, request.name)))
    throw new InputError('references:unknown', { name: request.name });
  const { name, build } = await fetchTarget(home, request.name);
  const known = { home, build, request, installed: await readParts(home, name) };
  const planning = { ...known, areas: await areasOf(known) };

  const parts: PlannedPart[] = [];
  const current: string[] = [];
  const unavailable: Plan['unavailable'] = [];
  const planOne = (published: PublishedPart) =>
    planPart(published, planning, network).catch((error: unknown) => {
      if (network.signal?.aborted || (!known.installed.has(GENOME_PART) && published.name === GENOME_PART))
        throw error;
      return { failure: toFailure(error) };
    });
  const chosen = chooseParts(planning);
  // Without the first there may be nothing to plan. The rest go at once, so that silent publishers are waited for together.
  const first = await Promise.all(chosen.slice(0, 1).map(planOne));
  for (const [index, found] of [...first, ...(await Promise.all(chosen.slice(1).map(planOne)))].entries()) {
    const part = chosen[index]!.name;
    if (found === 'current') current.push(part);
    else if (found && 'failure' in found) unavailable.push({ part, ...found });
    else if (found) parts.push(found);
  }
  await mkdir(home, { recursive: true, mode: 0o700 });
  const { bavail, bsize } = await statfs(home);
  const total = (field: 'downloadBytes' | 'diskBytes') => parts.reduce((sum, part) => sum + part[field], 0);
  return {
    name,
    build,
    parts,
    current,
    unavailable,
    downloadBytes: total('downloadBytes'),
    diskBytes: total('diskBytes'),
    freeBytes: bavail * bsize,
    memoryBytes: parts[0]?.published.name === GENOME_PART ? MEMORY_WITH_INDEX_BYTES : MEMORY_BYTES,
    seconds: Math.ceil(total('downloadBytes') / ASSUMED_BYTES_PER_SECOND),
  };
}
