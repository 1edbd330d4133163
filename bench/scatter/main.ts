// One analysis three ways: keeping nothing, keeping its steps, and scattered. The workers run here in turn, on one thread.
// Usage: npm run bench:scatter -- [--profile standard] [--jobs 4]. It reads its children's CPU time from Linux's /proc.
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import type { Profile } from '../../src/core/analysis/kinds.js';
import { sha256OfFile } from '../../src/core/node/checksum.js';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { analyse } from '../../src/pipeline/analyse.js';
import { RESULT_FILES, type Keeping } from '../../src/pipeline/job.js';
import { streamPipe } from '../../src/pipeline/programs/run.js';
import { HandOver, type Part } from '../../src/pipeline/steps/scatter.js';
import { PROFILE_FILES, readProfile } from '../../src/pipeline/tumour/profile.js';
import { contextIn, jobOf } from '../../tests/support/jobs.js';
import { readCase, TEST_DATA } from '../accuracy/workspace.js';

const TICKS_PER_SECOND = 100;

/** Of this process and of the programs that it has waited for. */
function cpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

/** Of the aligned records, and of every other result file but the provenance, which has times and paths. */
async function digestsOf(result: string): Promise<Map<string, string>> {
  const records = createHash('sha256');
  for await (const chunk of streamPipe([['samtools', 'view', join(result, RESULT_FILES.reads)]]))
    records.update(chunk);
  const digests = new Map<string, string>([[RESULT_FILES.reads, records.digest('hex')]]);
  for (const name of readdirSync(result))
    if (!name.startsWith(RESULT_FILES.reads) && name !== RESULT_FILES.provenance)
      digests.set(name, await sha256OfFile(join(result, name)));
  // V8 writes the same number in several ways, so this file counts by what it holds.
  const profile = JSON.stringify(await readProfile(join(result, PROFILE_FILES.own)));
  return digests.set(PROFILE_FILES.own, createHash('sha256').update(profile).digest('hex'));
}

useLocaleFiles();
const { values } = parseArgs({
  options: { profile: { type: 'string', default: 'standard' }, jobs: { type: 'string', default: '4' } },
});
const root = mkdtempSync(join(tmpdir(), 'varya-scatter-'));
const data = join(root, 'case');
await execa(join(TEST_DATA, 'tools/simulate'), [readCase('hg002_simulated'), data, '--depth', '30']);
const [R1, R2] = readdirSync(data)
  .filter((name) => name.endsWith('.fastq.gz'))
  .sort()
  .map((name) => join(data, name));
const job = await jobOf({
  fasta: join(data, 'ref.fa'),
  bed: join(data, 'targets.bed'),
  reads: [{ R1, R2 }],
  profile: values.profile as Profile,
});

async function work(keeping?: Keeping): Promise<{ seconds: number; parts: Part[]; result: string }> {
  const context = { ...contextIn(join(root, 'home')), keeping };
  const before = cpuSeconds();
  const parts = await analyse(job, context).then(
    () => [],
    (error: unknown) => (error instanceof HandOver ? error.parts : Promise.reject(error as Error)),
  );
  return { seconds: cpuSeconds() - before, parts, result: context.resultFolder };
}

/** Prints a row, and returns whether its result is the expected one. */
async function row(way: string, expected: Map<string, string>, keeping?: Keeping): Promise<boolean> {
  const cost = { jobs: 0, all: 0, longest: 0 };
  for (;;) {
    const { seconds, parts, result } = await work(keeping);
    const ofParts: number[] = [];
    for (const part of parts) ofParts.push((await work({ ...keeping!, part })).seconds);
    cost.jobs += 1 + parts.length;
    cost.all += ofParts.reduce((sum, each) => sum + each, seconds);
    cost.longest += seconds + Math.max(0, ...ofParts);
    if (parts.length > 0) continue;
    const digests = await digestsOf(result);
    const names = new Set([...expected.keys(), ...digests.keys()]);
    const differing = [...names].filter((name) => digests.get(name) !== expected.get(name));
    const verdict = differing.length === 0 ? 'The same' : `Differs in ${result}: ${differing.join(', ')}`;
    console.log(
      `| ${way} | ${cost.jobs} | ${cost.all.toFixed(1)} | ${cost.longest.toFixed(1)} | ${verdict} |`,
    );
    return differing.length === 0;
  }
}

const inPortions = (maxParts: number): Keeping => ({
  folder: mkdtempSync(join(root, 'kept-')),
  attempt: 1,
  // The case has about 400,000 reads.
  portionReads: Math.floor(200_000 / Number(values.jobs)),
  maxParts,
});

// This first run also builds the indexes and warms up the code.
const first = await work(inPortions(1));
const expected = await digestsOf(first.result);
console.log('| Way | Jobs | CPU, s | Along the longest path, s | Result |\n| --- | --- | --- | --- | --- |');
const areSame = [
  // With bwa this one may differ, since it is not cut into these small portions.
  (await row('Keeping nothing', expected)) || job.profile === 'bwa',
  await row('Keeping its steps', expected, inPortions(1)),
  await row('Scattered', expected, inPortions(Number(values.jobs))),
];
if (!areSame.every(Boolean)) throw new Error(`Not every result is the one in ${first.result}`);
rmSync(root, { recursive: true });
