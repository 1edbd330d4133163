import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import type { SourceKind } from '../../../core/analysis/reference.js';
import { InputError, toFailure, type Failure } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { formatBed } from '../../../genomics/formats/bed.js';
import { writeTidyCopy } from '../../../genomics/formats/fasta/tidy-copy.js';
import { loadGenes } from '../../../genomics/genes/gene-model.js';
import { openGenome } from '../../../genomics/genome.js';
import { padIntervals, type Interval } from '../../../genomics/intervals.js';
import { buildOnce } from '../../build-once.js';
import { checkPart, clearDownloads, genomePart } from '../add.js';
import type { GivenSource } from '../prepare-source.js';
import { GENOME_PART, readParts, referenceFolder, writePart, type Part } from '../store.js';
import { cutSource } from './cut-source.js';
import type { Cut, Plan, PlannedPart } from './plan.js';
import { writeGenesBeyondMane } from './refseq-genes.js';
import { download, type Network, type RemoteFile } from './remote.js';

export interface FetchOutcome {
  installed: string[];
  failed: { part: string; failure: Failure }[];
}

/** Calls are made in padded targets, and need their frequencies there too. */
const PADDING_BASES = 100;
const FILES_AT_ONCE = 3;
const FILES = {
  fasta: 'genome.fa',
  refseq: 'beyond-mane.gff3',
  regions: 'regions.bed',
  targets: 'targets.bed',
};

/** These are replaced in place and state no release, so the day of publication names it. */
const DATED_PARTS = [
  'hgnc',
  'hpo',
  'gencc',
  'expert_panels',
  'civic',
  'domains',
  'clinvar_sv',
  'cytobands',
  'repeats',
];

const nameOf = ({ url }: RemoteFile) => basename(new URL(url).pathname);

async function regionsOf(cut: Cut, parts: Map<string, Part>, home: string): Promise<Interval[]> {
  if (Array.isArray(cut)) return padIntervals(cut, PADDING_BASES);
  if (cut === 'all') {
    const genome = await openGenome(parts.get(GENOME_PART)!.genome!.fasta, { home });
    genome.close();
    return genome.contigs.map(({ name, length }) => ({
      chrom: canonicalContig(name),
      start: 0,
      end: length,
    }));
  }
  const { genes } = await loadGenes(parts.get('genes') ?? { sources: [] }, { home });
  if (genes.length === 0) throw new InputError('references:fetch.needsGenes');
  const exons = genes.flatMap(({ chrom, transcripts }) =>
    transcripts.flatMap((each) => each.exons.map((exon) => ({ chrom, ...exon }))),
  );
  return padIntervals(exons, PADDING_BASES);
}

/** Turns finished downloads into the files that stay. */
async function unpack({ published, files }: PlannedPart, staging: string, draft: string): Promise<void> {
  for (const file of files) {
    const path = join(staging, nameOf(file));
    // MANE comes first, and so is in the draft by now.
    if (file.role === 'refseq')
      await writeGenesBeyondMane(join(draft, nameOf(files[0]!)), path, join(draft, FILES.refseq));
    else if (published.name === GENOME_PART) await writeTidyCopy(path, join(draft, FILES.fasta));
    else await rename(path, join(draft, nameOf(file)));
  }
}

async function cutAll(
  planned: PlannedPart,
  regions: Interval[],
  staging: string,
  draft: string,
  network: Network,
): Promise<void> {
  const { files, published, cut } = planned;
  const own = (file: RemoteFile) => regions.filter(({ chrom }) => chrom === (file.contig ?? chrom));
  const needed = files.filter((file) => own(file).length > 0);
  const limit = pLimit(FILES_AT_ONCE);
  // Every file is let finish, so that the next attempt has it.
  const results = await Promise.allSettled(
    needed.map((file) =>
      limit(async () => {
        const path = join(staging, nameOf(file));
        if (!existsSync(path))
          await cutSource(file, { regions: own(file), infoFields: published.cut!.infoFields, path }, network);
      }),
    ),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  for (const name of needed.flatMap((file) => [nameOf(file), `${nameOf(file)}.tbi`]))
    await rename(join(staging, name), join(draft, name));
  await writeFile(join(draft, FILES.regions), formatBed(regions));
  if (Array.isArray(cut)) await writeFile(join(draft, FILES.targets), formatBed(cut));
}

async function describe({ published, files, cut }: PlannedPart, folder: string, home: string): Promise<Part> {
  if (published.name === GENOME_PART)
    return { genome: await genomePart(home, join(folder, FILES.fasta), undefined), sources: [] };
  const sources = files.flatMap((file): GivenSource[] => {
    const path = join(folder, file.role === 'refseq' ? FILES.refseq : nameOf(file));
    if (file.role === 'index' || !existsSync(path)) return [];
    const isDated = DATED_PARTS.includes(published.name);
    const day =
      isDated && Date.parse(file.modified ?? '')
        ? new Date(file.modified!).toISOString().slice(0, 10)
        : undefined;
    const regions = published.cut && cut !== 'all' ? join(folder, FILES.regions) : undefined;
    return [{ kind: published.name as SourceKind, path, version: published.version ?? day, regions }];
  });
  return { sources };
}

async function installPart(home: string, name: string, planned: PlannedPart, given: Network): Promise<void> {
  const { published, files, cut, mirror, fingerprint } = planned;
  const network = { ...given, mirror };
  const parts = await readParts(home, name);
  const folder = join(referenceFolder(home, name), 'data', `${published.name}.${fingerprint}`);
  // It outlives a failed attempt, and its name ties what it holds to one release.
  const staging = `${folder}.download`;
  await buildOnce(
    folder,
    async (draft) => {
      await mkdir(staging, { recursive: true });
      if (published.cut) return cutAll(planned, await regionsOf(cut, parts, home), staging, draft, network);
      for (const file of files) await download(file, join(staging, nameOf(file)), network);
      await unpack(planned, staging, draft).catch(async (error: unknown) => {
        if (toFailure(error).kind === 'input') await rm(staging, { recursive: true });
        throw error;
      });
    },
    network.signal,
  );
  try {
    const part = await describe(planned, folder, home);
    await checkPart(home, part.genome ?? parts.get(GENOME_PART)!.genome!, part.sources, network.signal);
    const regions = Array.isArray(cut) ? join(folder, FILES.targets) : published.cut && cut;
    await writePart(home, name, published.name, {
      ...part,
      download: { fingerprint, folder, mirror, regions },
    });
  } catch (error) {
    if (toFailure(error).kind === 'input')
      for (const bad of [folder, staging]) await rm(bad, { recursive: true, force: true });
    throw error;
  }
  // The release before this one stays until the next, for the analyses that were started with it.
  await clearDownloads(home, name, published.name, [folder, parts.get(published.name)?.download?.folder]);
}

/** Installs each part whole or not at all. One that fails does not stop the rest, unless it is a first genome. */
export async function installPlan(
  home: string,
  plan: Plan,
  network: Network,
  onPart: (part: PlannedPart) => void = () => {},
): Promise<FetchOutcome> {
  const outcome: FetchOutcome = { installed: [], failed: [...plan.unavailable] };
  for (const planned of plan.parts) {
    const part = planned.published.name;
    onPart(planned);
    try {
      await installPart(home, plan.name, planned, network);
      outcome.installed.push(part);
    } catch (error) {
      if (network.signal?.aborted || !(await readParts(home, plan.name)).has(GENOME_PART)) throw error;
      outcome.failed.push({ part, failure: toFailure(error) });
    }
  }
  return outcome;
}
