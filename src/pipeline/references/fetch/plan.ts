import { createHash } from 'node:crypto';
import { mkdir, statfs } from 'node:fs/promises';
import pLimit from 'p-limit';
import { InputError, toFailure, type Failure } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { readBed } from '../../../genomics/formats/bed.js';
import { chromosomeLength } from '../../../genomics/formats/build.js';
import { mergeIntervals, type Interval } from '../../../genomics/intervals.js';
import { DEFAULT_REFERENCE, resolveReference } from '../registry.js';
import { findRegistered, GENOME_PART, readParts, type Part } from '../store.js';
import { GRCH38_PARTS, type PublishedPart } from './catalogue.js';
import { windowCount, windowsOf } from './cut-source.js';
import { probe, type Network, type RemoteFile } from './remote.js';

export interface FetchRequest {
  name: string;
  /** Part names. With neither: all that review needs; for an update, all that was downloaded before. */
  only?: string[];
  skip?: string[];
  isUpdate?: boolean;
  /** `exons`, `all` or the path of a BED. By default what the part was cut to before, else the exons. */
  regions?: string;
}

export type Cut = 'exons' | 'all' | Interval[];

export interface PlannedPart {
  published: PublishedPart;
  files: RemoteFile[];
  cut: Cut;
  mirror: string | undefined;
  fingerprint: string;
  downloadBytes: number;
  diskBytes: number;
}

export interface Plan {
  name: string;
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

/** 100 Mbit/s. */
const ASSUMED_BYTES_PER_SECOND = 12.5e6;
/** An estimate: the densest windows of gnomAD, unpacked, for a few chromosomes at once. */
const MEMORY_BYTES = 2 * 2 ** 30;
const GENOME_BASES = 3.1e9;
/** An estimate of how many of a tabix index's windows hold an exon. */
const EXON_WINDOW_SHARE = 0.4;
const PROBES_AT_ONCE = 6;

async function readCut(regions = 'exons'): Promise<Cut> {
  if (regions === 'exons' || regions === 'all') return regions;
  const bed = await readBed({ path: regions, name: regions });
  if (bed.build === 'GRCh37')
    throw new InputError('references:source.otherBuild', {
      file: regions,
      stated: bed.build,
      build: 'GRCh38',
    });
  const placed = bed.regions.map(({ chrom, start, end }) => ({ chrom: canonicalContig(chrom), start, end }));
  if (!placed.some(({ chrom }) => chrom === 'MT' || chromosomeLength('GRCh38', chrom)))
    throw new InputError('references:fetch.noRegions', { file: regions });
  return mergeIntervals(placed);
}

function bytesToDownload({ size, contig }: RemoteFile, { cut: published }: PublishedPart, cut: Cut): number {
  if (!published || cut === 'all') return size ?? 0;
  const exonShare = published.isExome ? 1 : EXON_WINDOW_SHARE;
  if (cut === 'exons') return (size ?? 0) * exonShare;
  const windows = windowsOf(cut.filter(({ chrom }) => chrom === (contig ?? chrom))).length;
  const allWindows = windowCount(contig ? (chromosomeLength('GRCh38', contig) ?? 1) : GENOME_BASES);
  // An exome's records all lie in the windows that hold an exon; a genome's are spread evenly.
  const filledWindows = (allWindows * EXON_WINDOW_SHARE) / exonShare;
  return (size ?? 0) * Math.min(1, windows / filledWindows);
}

async function planPart(
  published: PublishedPart,
  earlier: Part | undefined,
  request: FetchRequest,
  given: Network,
): Promise<PlannedPart> {
  const mirror = given.mirror ?? earlier?.download?.mirror;
  const cut = published.cut ? await readCut(request.regions ?? earlier?.download?.regions) : 'all';
  const needed = published.files.filter(
    ({ contig }) => !contig || typeof cut === 'string' || cut.some(({ chrom }) => chrom === contig),
  );
  const files = await pLimit(PROBES_AT_ONCE).map(needed, (file) => probe(file, { ...given, mirror }));
  // A file that carries no stamp cannot be known to be the same as yesterday's.
  const today = new Date().toISOString().slice(0, 10);
  const identity = [
    cut,
    files.map(({ url, size, stamp }) => [url, size, stamp ?? today]),
    ...(published.revision ? [published.revision] : []),
  ];
  const downloadBytes = Math.round(
    files.reduce((sum, file) => sum + bytesToDownload(file, published, cut), 0),
  );
  return {
    published,
    files,
    cut,
    mirror,
    fingerprint: createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16),
    downloadBytes,
    diskBytes: Math.round(downloadBytes * published.diskFactor),
  };
}

function chooseParts(
  { only = [], skip = [], isUpdate }: FetchRequest,
  installed: Map<string, Part>,
): PublishedPart[] {
  const names: string[] = GRCH38_PARTS.map(({ name }) => name);
  const unknown = [...only, ...skip].find((part) => !names.includes(part));
  if (unknown)
    throw new InputError('references:fetch.unknownPart', { part: unknown, parts: names.join(', ') });
  return GRCH38_PARTS.filter(({ name, isOptional }) => {
    if (name === GENOME_PART && !installed.has(name)) return true;
    if (skip.includes(name)) return false;
    if (only.length > 0) return only.includes(name);
    return isUpdate ? installed.get(name)?.download !== undefined : !isOptional;
  });
}

/** Asks the publishers what they have, and works out what installing it takes. It downloads nothing. */
export async function planFetch(home: string, request: FetchRequest, network: Network): Promise<Plan> {
  const registered = await findRegistered(home, request.name);
  if (!registered && request.isUpdate) throw new InputError('references:unknown', { name: request.name });
  const name = registered ?? DEFAULT_REFERENCE;
  const installed = await readParts(home, name);
  const chosen = chooseParts(request, installed);
  const isOwnGenome = installed.get(GENOME_PART)?.download === undefined;
  const isGrch38 = registered
    ? !isOwnGenome ||
      chosen.length === 0 ||
      (await resolveReference(home, { reference: name })).assembly === 'GRCh38'
    : /^(GRCh38|hg38)$/i.test(request.name);
  if (!isGrch38) throw new InputError('references:fetch.onlyGrch38', { name: request.name });
  await readCut(request.regions);

  const found = {
    parts: [] as PlannedPart[],
    current: [] as string[],
    unavailable: [] as Plan['unavailable'],
  };
  for (const published of chosen) {
    const earlier = installed.get(published.name);
    // A site's own file is replaced only when its part is asked for by name.
    const isOwn = earlier && !earlier.download && !request.only?.includes(published.name);
    try {
      const part = isOwn ? undefined : await planPart(published, earlier, request, network);
      if (!part || part.fingerprint === earlier?.download?.fingerprint) found.current.push(published.name);
      else found.parts.push(part);
    } catch (error) {
      if (network.signal?.aborted || (published.name === GENOME_PART && !earlier)) throw error;
      found.unavailable.push({ part: published.name, failure: toFailure(error) });
    }
  }
  await mkdir(home, { recursive: true, mode: 0o700 });
  const { bavail, bsize } = await statfs(home);
  const total = (field: 'downloadBytes' | 'diskBytes') =>
    found.parts.reduce((sum, part) => sum + part[field], 0);
  return {
    name,
    ...found,
    downloadBytes: total('downloadBytes'),
    diskBytes: total('diskBytes'),
    freeBytes: bavail * bsize,
    memoryBytes: MEMORY_BYTES,
    seconds: Math.ceil(total('downloadBytes') / ASSUMED_BYTES_PER_SECOND),
  };
}
