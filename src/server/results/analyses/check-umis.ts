import { Readable } from 'node:stream';
import { TRACKS } from '../../../core/analysis/kinds.js';
import { hasUmis } from '../../../core/analysis/preprocessing.js';
import { InputError } from '../../../core/errors.js';
import type { FileSource } from '../../../genomics/decoding/bytes.js';
import { ReadLayout, type LaneFiles } from '../../../genomics/umi/layout.js';
import { lacksUmis } from '../../../genomics/umi/tagged-reads.js';
import type { StoredInput } from '../../laboratory/attachments/stored-input.js';
import { openSource } from '../../laboratory/external-files/source.js';
import { externalPolicy } from '../../platform/config.js';
import type { Services } from '../../platform/services.js';
import type { AnalysisPayload } from './analysis-task.js';

type Reach = Pick<Services, 'config' | 'storage'>;

/** A request waits for this. A slower storage is left to the job. */
const EXTERNAL_TIMEOUT_MS = 10_000;

function sourceOf({ config, storage }: Reach, { name, key, link, external }: StoredInput): FileSource {
  if (link && !external) return { name, path: link };
  async function open(): Promise<Readable> {
    if (!external) return storage.read(key);
    const signal = AbortSignal.timeout(EXTERNAL_TIMEOUT_MS);
    const source = await openSource(external.address, externalPolicy(config), signal);
    return Readable.from(await source.read(external.path, 0), { objectMode: false });
  }
  return { name, path: '', open };
}

async function checkFirstReads(context: Reach, { input, panel }: AnalysisPayload['job']): Promise<void> {
  if (
    input.kind === 'alignment' &&
    hasUmis(panel.preprocessing) &&
    (await lacksUmis(sourceOf(context, input.file)))
  )
    throw new InputError('pipeline:alignment.noUmi', { file: input.file.name });
  for (const readSet of input.kind === 'fastq' ? input.readSets : []) {
    const files: LaneFiles = { R1: sourceOf(context, readSet.R1) };
    for (const track of TRACKS) if (readSet[track]) files[track] = sourceOf(context, readSet[track]);
    await new ReadLayout(panel.preprocessing, files).check();
  }
}

/** Refuses reads that do not fit the panel's read structure, going by the start of each file. */
export async function checkUmis(context: Reach, job: AnalysisPayload['job']): Promise<void> {
  try {
    await checkFirstReads(context, job);
  } catch (error) {
    // The rest is left to the job, which is refunded if it fails: a storage that does not answer now, or a CRAM.
    if (error instanceof InputError) throw error;
  }
}
