import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readStructureOf, hasUmis } from '../../core/analysis/preprocessing.js';
import type { ReadProfile } from '../../core/analysis/qc.js';
import { isDuplex } from '../../core/analysis/read-structure.js';
import { readBytes } from '../../genomics/decoding/bytes.js';
import { BamRead, FLAG, recordBatches } from '../../genomics/formats/bam.js';
import { ReadStats } from '../../genomics/quality/read-stats.js';
import { FamilyMerger } from '../../genomics/umi/families.js';
import { KEY_TAG, KeyWriter } from '../../genomics/umi/family-key.js';
import { holdsConsensus } from '../../genomics/umi/tagged-reads.js';
import { type AnalysisJob, type JobContext, RESULT_FILES } from '../job.js';
import { runPipe, streamPipe, type Command, type RunOptions } from '../programs/run.js';
import { finishingCommands, SMALL_SORT_MEMORY, type Finishing } from './commands.js';

/** Alignments with mates together and the UMI in `RX`: what these programs write, or with none the options' input. */
export interface TaggedReads {
  commands: Command[];
  options: RunOptions;
  /** For messages. */
  file: string;
}

/** They describe the bases of one read, which the consensus replaces. */
const STALE_TAGS = ['NM', 'MD', 'OQ'];

interface Step {
  add(read: BamRead): void;
  finish(): void;
}

/** Passes a pipe's BAM through a step. What comes out is BAM without compression, which samtools reads as it is. */
async function* through(
  bam: AsyncIterable<Buffer>,
  makeStep: (write: (record: Buffer) => void) => Step,
): AsyncIterable<Buffer> {
  const written: Buffer[] = [];
  const step = makeStep((record) => written.push(record));
  const open = () => Promise.resolve(Readable.from(bam, { objectMode: false }));
  for await (const { header, records, starts } of recordBatches(readBytes({ path: '', name: 'BAM', open }))) {
    if (header) yield header;
    for (const at of starts) {
      const read = new BamRead();
      read.moveTo(records, at);
      step.add(read);
    }
    yield Buffer.concat(written.splice(0));
  }
  step.finish();
  yield Buffer.concat(written);
}

/** Writes a sorted BAM with one fragment for each molecule. Returns what the reads were like as sequenced. */
export async function buildConsensus(
  job: AnalysisJob,
  { commands, options, file }: TaggedReads,
  finishing: Omit<Finishing, 'duplicates'>,
  context: JobContext,
): Promise<ReadProfile> {
  const sequenced = new ReadStats([]);
  const duplex = isDuplex(readStructureOf(job.panel.preprocessing));
  const clean: Command = [
    'samtools',
    'view',
    ...['-u', '--no-PG', '-F', String(FLAG.secondary | FLAG.failedFilter)],
    ...['--remove-flags', String(FLAG.duplicate), '-x', STALE_TAGS.join(), '-'],
  ];
  const keyed = through(streamPipe([...commands, clean], options), (write) => {
    const writer = new KeyWriter(duplex, file, write);
    return {
      add(read) {
        sequenced.add(read, '');
        writer.add(read);
      },
      finish() {
        writer.finish();
        if (writer.unreadable > 0)
          context.log(`${writer.unreadable} fragments were left out: too little of their UMI was read.`);
      },
    };
  });

  const prefix = join(context.scratchFolder, 'families');
  const sort: Command = [
    'samtools',
    'sort',
    '-u',
    '--no-PG',
    ...SMALL_SORT_MEMORY,
    '-t',
    KEY_TAG,
    '-T',
    prefix,
    '-',
  ];
  const molecules = through(streamPipe([sort], { ...context, input: keyed }), (write) => {
    const merger = new FamilyMerger(write);
    return {
      add: (read) => merger.add(read),
      finish() {
        merger.finish();
        context.log(
          `UMI consensus: ${merger.fragments} aligned fragments are of ${merger.molecules} molecules.`,
        );
      },
    };
  });
  await runPipe(finishingCommands({ ...finishing, duplicates: 'merged' }), { ...context, input: molecules });
  return sequenced.profile();
}

/** By reads.bam and not by the panel alone: an imported file may have only duplicate marks, as an earlier result has. */
export async function hasConsensusReads(
  { panel }: AnalysisJob,
  { resultFolder }: JobContext,
): Promise<boolean> {
  const name = RESULT_FILES.reads;
  return hasUmis(panel.preprocessing) && holdsConsensus({ path: join(resultFolder, name), name });
}
