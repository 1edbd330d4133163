import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Qc } from '../../core/analysis/qc.js';
import type { Sample } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { removedReadsMessage } from '../../core/format/disk.js';
import { safeFileName } from '../../core/format/file-name.js';
import { isImportedCase } from '../../core/format/old-case.js';
import { saveDownload } from '../../core/node/files.js';
import type { Download } from '../../core/sdk/client.js';
import { TimeoutError } from '../../core/sdk/errors.js';
import type { Connected } from '../connect.js';
import { checksumsOf, fetchProvenance, PROVENANCE, type Provenance } from './provenance.js';

const WANTED =
  /^(variants\.vcf\.gz.*|qc.*\.json|coverage.*\.tsv|hotspots\.tsv|not-lifted\.tsv|provenance\.json)$/;
const READS = /^reads\.(bam|cram)/;

export interface FolderOptions {
  out: string;
  /** Also the aligned reads, in this format. */
  bam?: boolean;
  cram?: boolean;
  /** Write over a result that came from other reads. */
  replace?: boolean;
  /** Leave a folder that already holds this very result. */
  keepCurrent?: boolean;
}

async function readJson<Content>(folder: string, name: string): Promise<Content | null> {
  try {
    return JSON.parse(await readFile(join(folder, name), 'utf8')) as Content;
  } catch {
    return null;
  }
}

/** For after the folder is written: reads that were asked for and are gone do not hold back the rest. */
export function requireWantedReads(
  { name, result }: Sample,
  { bam, cram }: Pick<FolderOptions, 'bam' | 'cram'>,
): void {
  if (!(bam || cram) || !result?.reads_removed) return;
  const { key, params } = removedReadsMessage(name, result.reads_removed);
  throw new InputError(key, params);
}

function readsWanted(sample: Sample, { bam, cram }: FolderOptions): string[] {
  const named = (format: string) =>
    sample.result?.files.filter((name) => name.startsWith(`reads.${format}`)) ?? [];
  // An earlier release stored only a BAM.
  const wantsBam = bam || (cram && named('cram').length === 0);
  return [...(wantsBam ? named('bam') : []), ...(cram ? named('cram') : [])];
}

/** The server says nothing while it makes a BAM from a CRAM, and goes on with that between requests. */
async function whenMade(open: () => Promise<Download>): Promise<Download> {
  for (;;) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
    }
  }
}

/** Writes `<out>/<sample>/` and returns its path. It never holds a result that is partial, or a mix of two. */
export async function writeResultFolder(
  connected: Connected,
  sample: Sample,
  options: FolderOptions,
): Promise<string> {
  if (!sample.result) throw new InputError('server:sample.notAnalysed', { name: sample.name });
  const { api, signal } = connected;
  const { id } = sample;
  const folder = resolve(options.out, safeFileName(sample.name));
  const call = { signal, retry: true };
  const fetching = (name: string) => () => api.analyses.file({ id, name }, call);
  const stored = sample.result.files.filter((name) => WANTED.test(name));
  const reads = readsWanted(sample, options);
  const downloads: Record<string, () => Promise<Download>> = {
    'variants.tsv': () => api.variants.download({ sample_id: id }, call),
    ...(!isImportedCase(sample) && { 'report.pdf': () => api.reports.download({ id }, call) }),
    ...Object.fromEntries(stored.map((name) => [name, fetching(name)])),
    ...Object.fromEntries(reads.map((name) => [name, () => whenMade(fetching(name))])),
  };

  const present = await readdir(folder).catch((): string[] => []);
  const earlier = await readJson<Provenance>(folder, PROVENANCE);
  const isCurrent = earlier?.annotation?.uuid === sample.result.uuid;
  // A draft's folder may be older than the signature, or than a sex that changed no call.
  const hasSameSex = (await readJson<Partial<Qc>>(folder, 'qc.json'))?.sex?.declared === sample.gender;
  const isKept = isCurrent && options.keepCurrent && sample.status === 'open' && hasSameSex;
  if (isKept && Object.keys(downloads).every((name) => present.includes(name))) return folder;
  if (earlier && !isCurrent && !options.replace) {
    const own = await fetchProvenance(connected, id);
    if (!checksumsOf(own).some((sha256) => checksumsOf(earlier).includes(sha256)))
      throw new InputError('cli:batch.folderTaken', { folder });
  }

  const draft = resolve(options.out, `.partial-${randomUUID()}`);
  await mkdir(draft, { recursive: true });
  try {
    const outcomes = await Promise.allSettled(
      Object.entries(downloads).map(async ([name, open]) => saveDownload(await open(), join(draft, name))),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    await rename(draft, folder).catch(async () => {
      // The folder exists, and may hold a person's own files. The provenance, which marks a whole result, goes out first and in last.
      const outdated = present.filter(
        (name) => WANTED.test(name) || name in downloads || (!isCurrent && READS.test(name)),
      );
      for (const name of [PROVENANCE, ...outdated]) await rm(join(folder, name), { force: true });
      const names = Object.keys(downloads).filter((name) => name !== PROVENANCE);
      for (const name of [...names, PROVENANCE]) await rename(join(draft, name), join(folder, name));
    });
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
