// The workers of one analysis, run here in turn as a server would run them.
import { execaSync } from 'execa';
import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { runProgram } from '../../src/pipeline/programs/run.js';
import { programVersions } from '../../src/pipeline/programs/versions.js';
import { withSteps } from '../../src/pipeline/steps/open.js';
import { HandOver } from '../../src/pipeline/steps/scatter.js';
import { readProfile } from '../../src/pipeline/tumour/profile.js';
import { scratch } from '../support/files.js';
import { contextIn, jobOf } from '../support/jobs.js';
import { laboratory } from './laboratory.js';

const random = new Random(23);
// Its reads have two places that are equally good, between which bwa chooses by their numbers.
const twice = random.bases(900);
const sequences = {
  chr1: random.bases(1500) + twice + random.bases(600),
  chr2: random.bases(600) + twice + random.bases(900),
  chrX: random.bases(1600),
};
const targets = Object.entries(sequences).map(([chrom, { length }]) => ({
  chrom,
  start: 400,
  end: length - 400,
}));
const lab = laboratory(sequences, targets);
const variants = [lab.snv('chr1', 700), lab.allele('chr2', 1800, 9, ''), lab.snv('chrX', 800)].map(
  (allele) => ({
    ...allele,
    fraction: 0.5,
    haplotype: 1,
  }),
);
const library = (seed: number) => [
  ...simulateReads({
    seed,
    lane: seed,
    genome: lab.genome,
    people: [{ variants }],
    design: { targets },
    depth: 20,
  }),
];
const first = library(1);
const copies = first
  .slice(0, 60)
  .map(({ R1, R2 }, at) => ({ R1: { ...R1, name: `copy${at}` }, R2: { ...R2, name: `copy${at}` } }));
const reads = [lab.fastq('L1', first), lab.fastq('L2', [...library(2), ...copies])];
const portionReads = 601;

function worker(keeping, signal?: AbortSignal) {
  return { ...contextIn(lab.home, signal), keeping: { attempt: 1, portionReads, maxParts: 1, ...keeping } };
}

/** All that a result holds, but for times and paths. */
async function contentOf({ result }) {
  const { commands, programs, inputs } = JSON.parse(readFileSync(result('provenance.json'), 'utf8'));
  const names = readdirSync(result('')).filter((name) => !/^(reads\.bam|provenance|read-profile)/.test(name));
  return {
    files: Object.fromEntries(names.map((name) => [name, readFileSync(result(name), 'latin1')])),
    // V8 writes the same number in several ways, so this file counts by what it holds.
    profile: await readProfile(result('read-profile.bin')),
    records: await runProgram(['samtools', 'view', result('reads.bam')]),
    pipes: new Set(commands.map((pipe) => pipe.map((command) => command.slice(0, 2)).join())),
    programs,
    inputs,
  };
}

async function scattered(recipe, keeping, steps: string[] = []) {
  const parts = await lab.analyse(recipe, worker(keeping)).catch((error) => {
    if (error instanceof HandOver) return error.parts;
    throw error;
  });
  if (!Array.isArray(parts)) return { steps, run: parts };
  for (const part of parts.toReversed())
    await expect(lab.analyse(recipe, worker({ ...keeping, part }))).rejects.toMatchObject({ parts: [] });
  return scattered(recipe, keeping, [...steps, ...parts.map(({ step }) => step)]);
}

describe('an analysis in steps', () => {
  const recipe = { reads };
  const folder = scratch();
  let whole, expected;
  beforeAll(async () => {
    whole = await lab.analyse(recipe, worker({ folder }));
    expected = await contentOf(whole);
  });
  const stepsIn = (kept: string) => join(kept, readdirSync(kept)[0]!);

  it('keeps no second copy of the reads, and no piece of a finished step', () => {
    expect(whole.passed).toHaveLength(variants.length);
    expect(readdirSync(stepsIn(folder))).toEqual(['align', 'call', 'qc', 'start']);
    expect(statSync(join(stepsIn(folder), 'align/reads.bam')).ino).toBe(
      statSync(whole.result('reads.bam')).ino,
    );
  });

  it('gives every record and every file the same from several jobs', async () => {
    const keeping = { folder: scratch(), maxParts: 2 };
    const { steps, run } = await scattered(recipe, keeping);
    expect(steps).toEqual(['align', 'align', 'call', 'call']);
    expect(await contentOf(run)).toEqual(expected);

    // An attempt that only has the result left to store still tells all that the parts did, and since when.
    const last = worker({ ...keeping, attempt: 2 });
    const startOf = ({ result }) => JSON.parse(readFileSync(result('provenance.json'), 'utf8')).started;
    expect(startOf(await lab.analyse(recipe, last))).toBe(startOf(run));
    expect(last.lines.join('\n')).toMatch(/Aligning L1_R1[^]*Aligning L2_R1[^]*Variants: /);
  });

  it('does so with the other aligner too', async () => {
    const other = { reads, profile: 'bwa', panel: { callers: ['bcftools'] }, threads: 2 };
    const { run } = await scattered(other, { folder: scratch(), maxParts: 3 });
    const alone = await lab.analyse(other, worker({ folder: scratch() }));
    expect(await contentOf(run)).toEqual(await contentOf(alone));
  });

  it('goes on after a kill from the shards that were finished', async () => {
    const kept = scratch();
    const stop = new AbortController();
    const killed = worker({ folder: kept }, stop.signal);
    const watch = setInterval(() => {
      if (readdirSync(kept).length > 0 && readdirSync(stepsIn(kept)).includes('call.1')) stop.abort();
    }, 1);
    await expect(lab.analyse(recipe, killed).finally(() => clearInterval(watch))).rejects.toThrow('abort');

    const next = worker({ folder: kept, attempt: 2 });
    expect(await contentOf(await lab.analyse(recipe, next))).toEqual(expected);
    expect(next.lines.join('\n')).toMatch(
      /^Taken over from attempt 1: alignment\.\n[^]*Aligning L1_R1[^]*[123] of 3 shards/m,
    );
  });

  it('does again a step whose file was cut short, and only that', async () => {
    truncateSync(join(stepsIn(folder), 'call/calls.vcf.gz'), 100);
    const next = worker({ folder, attempt: 2 });
    expect(await contentOf(await lab.analyse(recipe, next))).toEqual(expected);
    expect(next.lines.filter((line) => line.startsWith('Taken over'))).toEqual([
      'Taken over from attempt 1: alignment.',
      'Taken over from attempt 1: quality and coverage.',
    ]);
  });

  it('takes nothing over once a file, a setting or a program is another', async () => {
    const job = await jobOf({ fasta: lab.fasta, bed: lab.bed, reads });
    const programs = await programVersions();
    const hasAlignment = async (changes, versions = programs, keeping = {}) => {
      const copy = scratch();
      execaSync('cp', ['-al', stepsIn(folder), copy]);
      const context = worker({ folder: copy, attempt: 2, ...keeping });
      const isKept = await (
        await withSteps({ ...job, ...changes }, versions, context)
      ).steps.kept.has('align');
      expect(context.lines).toEqual(isKept ? [] : [expect.stringMatching(/^No earlier step/)]);
      expect(readdirSync(copy)).toHaveLength(1);
      return isKept;
    };
    expect(await hasAlignment({ threads: 7 })).toBe(true);
    const [lane, ...others] = job.input.readSets;
    const input = {
      ...job.input,
      readSets: [{ ...lane, R2: { ...lane.R2, sha256: 'f'.repeat(64) } }, ...others],
    };
    expect(await hasAlignment({ input })).toBe(false);
    expect(await hasAlignment({ panel: { ...job.panel, minDepth: 5 } })).toBe(false);
    expect(await hasAlignment({}, [...programs.slice(1), ['fastp', '9.9']])).toBe(false);
    expect(await hasAlignment({}, programs, { portionReads: 1000 })).toBe(false);
  });

  it('refuses a part that would work from other settings than the rest', async () => {
    const part = { digest: 'another', step: 'call', pieces: [0] };
    await expect(lab.analyse(recipe, worker({ folder, part }))).rejects.toMatchObject({
      key: 'pipeline:partDiffers',
    });
  });
});
