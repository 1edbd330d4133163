import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { callEvents } from '../../src/genomics/breakpoints/event-calls.js';
import { JunctionSurvey, type Sighting } from '../../src/genomics/breakpoints/sightings.js';
import { decodeBam } from '../../src/genomics/calling/reads.js';
import type { Genome } from '../../src/genomics/genome.js';
import { IntervalIndex, padIntervals, type Interval } from '../../src/genomics/intervals.js';

/** Of this process and its ended children. proc(5) counts in hundredths of a second. */
function cpuSecondsSoFar(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

export async function timed<Result>(work: () => Result | Promise<Result>) {
  const before = cpuSecondsSoFar();
  const result = await work();
  return { result, cpuSeconds: cpuSecondsSoFar() - before };
}

/** Repeats the search for large events by itself, on reads that are in memory, as an analysis has them. */
export async function breakpointSeconds(bam: string, genome: Genome, targets: Interval[]): Promise<number> {
  const covered = new IntervalIndex(padIntervals(targets, 450));
  const stretches = await Promise.all(
    genome.contigs.map(async ({ name: chrom }) => {
      const { stdout } = await execa('samtools', ['view', '-u', '-F', '0x704', bam, chrom], {
        encoding: 'buffer',
      });
      return { chrom, reads: decodeBam(gunzipSync(stdout)), covered, primers: null };
    }),
  );
  const called = new IntervalIndex(padIntervals(targets, 50));
  const { cpuSeconds } = await timed(() => {
    const sightings: Sighting[] = stretches.flatMap(
      (stretch) => new JunctionSurvey(stretch, genome).sightings,
    );
    callEvents(sightings, { genome, called, isSomatic: false, isAmplicon: false });
  });
  return cpuSeconds;
}
