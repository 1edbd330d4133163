import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { samSampleName } from '../../../pipeline/align/align.js';
import { RESULT_FILES, type AnalysisJob } from '../../../pipeline/job.js';
import { writeCram } from '../../../pipeline/reads/cram.js';
import { prepareFasta } from '../../../pipeline/references/indexes.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import { storeGenome } from './genomes.js';

/** Turns a finished analysis's reads.bam, if it has one, into the CRAM that is kept. */
export async function packReads(
  workplace: Workplace,
  { reference, sample, threads }: Pick<AnalysisJob, 'reference' | 'sample' | 'threads'>,
  resultFolder: string,
): Promise<void> {
  if (!existsSync(join(resultFolder, RESULT_FILES.reads))) return;
  const fasta = await prepareFasta(reference, workplace);
  const scratchFolder = await workplace.folder('cram');
  const packing = { fasta, sample: samSampleName(sample.name), threads, scratchFolder };
  await writeCram(resultFolder, packing, { signal: workplace.signal });
  await storeGenome(workplace, reference.fasta.sha256, fasta);
  for (const name of [RESULT_FILES.reads, RESULT_FILES.readsIndex]) await rm(join(resultFolder, name));
}
