import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { openLanes, laneFastq } from '../../src/pipeline/align/lanes.js';
import { trimmedFastq } from '../../src/pipeline/align/trim.js';
import { contextIn, jobOf } from '../support/jobs.js';
import { laboratory } from './laboratory.js';

it('trims a lane in portions to the same reads as at once', async () => {
  const targets = [{ chrom: 'chr1', start: 400, end: 600 }];
  const lab = laboratory({ chr1: new Random(1).bases(1000) }, targets);
  const design = { targets, insertSize: [140, 30] };
  const files = lab.fastq(
    'S',
    simulateReads({ seed: 1, genome: lab.genome, people: [{ variants: [] }], design, depth: 1200 }),
  );
  const job = await jobOf({ fasta: lab.fasta, bed: lab.bed, reads: [files] });
  const trim = async (portionBytes?: number) => {
    const [lane] = await openLanes(job, job.input.readSets);
    let runs = 0;
    const context = { ...contextIn(lab.home), onCommand: () => runs++ };
    const fastq = await text(
      trimmedFastq(Object.assign(lane, { fastq: laneFastq(lane) }), { trim: true }, context, portionBytes),
    );
    return { fastq, log: context.lines, runs };
  };
  const [whole, inPortions] = await Promise.all([trim(), trim(1)]);
  expect(whole.log).toEqual(['2240 of 2240 reads were kept after trimming.']);
  expect(inPortions).toEqual({ ...whole, runs: 2 });
});
