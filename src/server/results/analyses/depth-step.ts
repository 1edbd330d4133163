// The part of an annotation run that calls copy number from depth.
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sex } from '../../../core/analysis/kinds.js';
import { assessSample } from '../../../genomics/copy-number/assess.js';
import type { DepthCall } from '../../../genomics/copy-number/call.js';
import type { CountedSample } from '../../../genomics/copy-number/cohort.js';
import { openGenome } from '../../../genomics/genome.js';
import { COUNT_FILES, readBins, readCounts, type BinsFile } from '../../../pipeline/copy-number/files.js';
import { mergeDepthCalls } from '../../../pipeline/copy-number/merge.js';
import { COVERAGE_FILES, writeCoverageTable } from '../../../pipeline/coverage/tables.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { StoredCopyNumber } from '../published/tables.js';

/** Kept with the run, so that annotating it again calls nothing anew. */
const DEPTH_CALLS_FILE = 'depth-calls.json';

export interface ReferenceCounts {
  sampleId: number;
  /** Where its analysis's files are in storage. */
  prefix: string;
  sex: Sex;
  family: number;
  isTumour?: boolean;
}

/** Either new calls against these references, or those of an earlier run of the same analysis. */
export type DepthSource =
  { sex: Sex; references: ReferenceCounts[] } | { earlierPrefix: string; summary: StoredCopyNumber };

export interface DepthInput {
  source: DepthSource;
  /** The path of one of the analysis's own files. */
  pathOf(name: string): Promise<string>;
}

/** A reference may have been purged since the job was queued. */
async function readReferences(
  { storage }: Workplace,
  references: ReferenceCounts[],
): Promise<CountedSample[]> {
  const read: CountedSample[] = [];
  for (const { prefix, sex, family } of references) {
    const key = `${prefix}/${COUNT_FILES.counts}`;
    if ((await storage.size(key)) !== null)
      read.push({ counts: await readCounts(await storage.localPath(key)), sex, family });
  }
  return read;
}

async function writeDepthCalls(
  workplace: Workplace,
  { source, pathOf }: DepthInput,
  { bins }: BinsFile,
  folder: string,
): Promise<StoredCopyNumber> {
  if ('earlierPrefix' in source) {
    for (const name of [DEPTH_CALLS_FILE, COVERAGE_FILES.copies])
      await copyFile(
        await workplace.storage.localPath(`${source.earlierPrefix}/${name}`),
        join(folder, name),
      );
    return source.summary;
  }
  const own = { counts: await readCounts(await pathOf(COUNT_FILES.counts)), sex: source.sex };
  const { calls, rows, summary } = assessSample(
    bins,
    own,
    await readReferences(workplace, source.references),
  );
  workplace.log(
    `Copy number: ${summary.verdict}, with ${summary.references} references and ${calls.length} calls.`,
  );
  await writeFile(join(folder, DEPTH_CALLS_FILE), JSON.stringify(calls));
  await writeCoverageTable(folder, 'copies', rows);
  return { ...summary, offered: source.references.map(({ sampleId }) => sampleId) };
}

/** Writes the run's files into `folder`, and gives the path of the sample's calls with those from depth among them. */
export async function addDepthCalls(
  workplace: Workplace,
  input: DepthInput,
  { folder, fasta }: { folder: string; fasta: string },
): Promise<{ calls: string; copyNumber: StoredCopyNumber }> {
  const file = await readBins(await input.pathOf(COUNT_FILES.bins));
  const copyNumber = await writeDepthCalls(workplace, input, file, folder);
  const depthCalls = JSON.parse(await readFile(join(folder, DEPTH_CALLS_FILE), 'utf8')) as DepthCall[];
  const calls = await input.pathOf(RESULT_FILES.calls);
  if (depthCalls.length === 0) return { calls, copyNumber };
  const output = join(await workplace.folder('depth'), 'calls.vcf');
  const genome = await openGenome(fasta, workplace);
  await mergeDepthCalls(depthCalls, file, genome, { calls, output }).finally(() => genome.close());
  return { calls: output, copyNumber };
}
