import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { scratch, scratchFile } from '../support/files.js';
import { contextIn } from '../support/jobs.js';
import { laboratory } from './laboratory.js';

const targets = [{ chrom: 'chr1', start: 500, end: 9500 }];
const lab = laboratory({ chr1: new Random(2).bases(10_000) }, targets);
const people = [{ variants: [{ ...lab.snv('chr1', 2000), fraction: 1 }] }];
// More than the first look at a file takes in, so that a fault near the end is met in mid-stream.
const pairs = [...simulateReads({ seed: 1, genome: lab.genome, people, design: { targets }, depth: 240 })];
const good = lab.fastq('good', pairs);
const few = lab.fastq('few', pairs.slice(0, 1500));
const empty = lab.file('empty.fastq.gz', '');

afterEach(() => vi.unstubAllEnvs());

async function failure(recipe, context = contextIn(lab.home)) {
  const error = await lab.analyse(recipe, context).then(
    () => null,
    (thrown) => thrown,
  );
  expect(readdirSync(context.resultFolder)).not.toContain('provenance.json');
  return error;
}

/** Puts a script of that name first on PATH. `$REAL` is the program itself. */
function replaceProgram(name: string, body: string) {
  const folder = scratch();
  chmodSync(
    scratchFile(
      name,
      `#!/bin/sh\nREAL='${findProgram(name)}'\n[ "$1" = --version ] && exec "$REAL" --version\n${body}\n`,
      folder,
    ),
    0o755,
  );
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  return folder;
}

describe('bad input', () => {
  const R2 = readFileSync(good.R2);
  it.each([
    ['decoding:truncated', R2.subarray(0, -2000)],
    ['fastq:differentCounts', readFileSync(few.R2)],
    ['fastq:differentNames', gunzipSync(R2).toString().replaceAll('SYNTHETIC', 'OTHER')],
    ['fastq:unevenRecord', gunzipSync(R2).subarray(0, -40)],
    ['fastq:sameContent', readFileSync(good.R1)],
    ['fastq:empty', ''],
    ['fastq:notFastq', readFileSync(lab.fasta)],
  ])('%s names the file', async (key, content) => {
    const error = await failure({
      reads: [{ R1: good.R1, R2: lab.file('плохой R2.fastq.gz', content) }],
      profile: 'fast',
    });
    expect(error).toMatchObject({
      kind: 'input',
      key,
      message: expect.stringContaining('плохой R2.fastq.gz'),
    });
    expect(error.message).not.toContain(lab.folder);
  });

  it.each([
    ['bed:unknownContig', { bed: lab.file('other.bed', 'chr5\t1\t100\n') }],
    ['pipeline:caller.unknown', { panel: { callers: ['magic'] } }],
    ['pipeline:caller.importOnly', { panel: { callers: ['DRAGEN'] } }],
    ['pipeline:caller.wrongType', { panel: { callers: ['GATK4 Mutect2'] } }],
  ])('%s is found before any index is built', async (key, recipe) => {
    const home = scratch();
    expect(await failure({ reads: [good], ...recipe }, contextIn(home))).toMatchObject({
      kind: 'input',
      key,
    });
    expect(existsSync(join(home, 'indexes'))).toBe(false);
  });

  it('takes empty files from a no-template control, but not one empty file of a pair', async () => {
    const sample = { isNoTemplateControl: true };
    expect(await lab.analyse({ reads: [{ R1: empty, R2: empty }], sample })).toMatchObject({
      calls: [],
      qc: { total_reads: 0, verdict: 'pass' },
    });
    expect(await failure({ reads: [{ R1: empty, R2: few.R2 }], sample })).toMatchObject({
      key: 'fastq:differentCounts',
    });
  });

  it('ends without calls when trimming leaves no read', async () => {
    const reads = [{ R1: lab.file('short.fastq', '@a\nACGT\n+\nIIII\n') }];
    expect(await lab.analyse({ reads })).toMatchObject({
      calls: [],
      qc: { total_reads: 1, verdict: 'fail' },
    });
  });
});

describe('a stage that fails', () => {
  it.each([
    ['fastp', 'head -c 50000 | "$REAL" "$@"; kill -9 $$'],
    ['minimap2', '[ "$1" = -a ] || exec "$REAL" "$@"; "$REAL" "$@" | head -c 100000; kill -9 $$'],
    ['samblaster', 'head -c 100000; kill -9 $$'],
    ['bcftools', '[ "$1" = mpileup ] || exec "$REAL" "$@"; "$REAL" "$@" | head -c 300; kill -9 $$'],
  ])('%s is named, whatever its neighbours then say', async (program, body) => {
    replaceProgram(program, body);
    expect(await failure({ reads: [few], panel: { callers: ['bcftools'] } })).toMatchObject({
      key: 'programs:killed',
      params: { program },
    });
  });

  it('is noticed even when fastp stops early and reports success', async () => {
    replaceProgram('fastp', 'sed -n 1,800p | "$REAL" "$@"');
    expect(await failure({ reads: [few], profile: 'fast' })).toMatchObject({
      key: 'pipeline:readsLost',
      params: { seen: 200 },
    });
  });

  it.runIf(existsSync('/dev/full'))('says so when the disk is full', async () => {
    const context = contextIn(lab.home);
    symlinkSync('/dev/full', join(context.resultFolder, 'reads.bam'));
    expect(await failure({ reads: [few], profile: 'fast' }, context)).toMatchObject({
      key: 'core:file.diskFull',
    });
  });

  it.runIf(process.platform === 'linux')(
    'has ended every program by the time that an abort is reported',
    async () => {
      const folder = replaceProgram('samblaster', 'echo $$ > "$(dirname "$0")/pid"; exec sleep 600');
      const children = () =>
        readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').match(/\d+/g) ?? [];
      const others = children();
      const controller = new AbortController();
      const failing = failure({ reads: [good], profile: 'fast' }, contextIn(lab.home, controller.signal));
      await vi.waitFor(() => expect(readFileSync(join(folder, 'pid'), 'utf8')).toMatch(/\d/), 30_000);
      expect(children().length).toBeGreaterThan(others.length);
      controller.abort();
      expect(await failing).toMatchObject({ name: 'AbortError' });
      expect(children().filter((child) => !others.includes(child))).toEqual([]);
    },
  );
});
