// Prints the tables of docs/measurements.md. Needs delly on the PATH.
// Usage: npm run bench:breakpoints -- [--seed N] [--samples N] [--depth N] [--read-length N] [--profile NAME] [--keep DIR]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import type { Profile } from '../../src/core/analysis/kinds.js';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import type { Call } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { genomeOf } from '../../src/genomics/genome.js';
import { formatFasta } from '../../src/genomics/synthetic/genome.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { writeFastq } from '../../src/genomics/synthetic/reads.js';
import { simulateRearranged } from '../../src/genomics/synthetic/rearranged.js';
import { RESULT_FILES } from '../../src/pipeline/job.js';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { callsIn, readCase, Workspace } from '../accuracy/workspace.js';
import { breakpointSeconds, timed } from './costs.js';
import { cutIntoContigs, plantPerson } from './plant.js';
import { describeErrors, scoreCalls } from './score.js';
import { printTables, type SampleOutcome } from './tables.js';

useLocaleFiles();
process.env.PATH += `:${launcherFolder()}`;
const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    samples: { type: 'string', default: '4' },
    depth: { type: 'string', default: '100' },
    'read-length': { type: 'string', default: '150' },
    profile: { type: 'string', default: 'standard' },
    keep: { type: 'string' },
  },
});
const sequences = cutIntoContigs(
  readFileSync(join(readCase('hg002_simulated'), 'ref.fa'), 'latin1')
    .replace(/^>.*|\n/g, '')
    .toUpperCase(),
);

async function callWithDelly(folder: string, bam: string): Promise<Call[]> {
  await execa('delly', ['call', '-g', 'ref.fa', '-o', 'delly.bcf', bam], { cwd: folder });
  await execa('bcftools', ['view', '-o', 'delly.vcf', 'delly.bcf'], { cwd: folder });
  // Its genotypes would drop, or fail, events that it has found: the site's own filter decides.
  await execa('bcftools', ['view', '-G', '-o', 'sites.vcf', 'delly.vcf'], { cwd: folder });
  return callsIn(join(folder, 'sites.vcf'));
}

async function measureSample(workspace: Workspace, seed: number): Promise<SampleOutcome> {
  const folder = workspace.folder(`sample-${seed}`);
  const person = plantPerson(new Random(seed), sequences, Number(values.depth));
  const { targets } = person;
  writeFileSync(join(folder, 'ref.fa'), formatFasta(sequences));
  writeFileSync(join(folder, 'targets.bed'), formatBed(targets));
  const design = { targets, offTargetShare: 0.2, duplicateShare: 0.1 };
  writeFastq(
    simulateRearranged(person.haplotypes, { seed, design, readLength: Number(values['read-length']) }),
    {
      R1: join(folder, 'S_R1.fastq.gz'),
      R2: join(folder, 'S_R2.fastq.gz'),
    },
  );
  const analysis = await timed(() => workspace.analyse(folder, { profile: values.profile as Profile }));
  const bam = join(dirname(analysis.result.vcf), RESULT_FILES.reads);
  const calls = await callsIn(analysis.result.vcf);
  const delly = await timed(() => callWithDelly(folder, bam));
  const varya = scoreCalls(calls, person);
  for (const line of describeErrors(varya, calls)) console.error(`Seed ${seed}. ${line}`);
  const echoes = calls.filter(({ filter }) => filter === 'breakpoint_echo');
  return {
    varya,
    delly: scoreCalls(delly.result, person),
    echoes: echoes.length,
    trueEchoes: echoes.filter(({ chrom, pos }) => person.snvs.has(`${chrom}:${pos}`)).length,
    cpuSeconds: {
      analysis: analysis.cpuSeconds,
      breakpoints: await breakpointSeconds(bam, genomeOf(sequences), targets),
      delly: delly.cpuSeconds,
    },
  };
}

const root = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), 'varya-breakpoints-'));
try {
  const workspace = new Workspace(root, Number(values.seed));
  const outcomes: SampleOutcome[] = [];
  for (let sample = 0; sample < Number(values.samples); sample++)
    outcomes.push(await measureSample(workspace, workspace.seed + sample));
  printTables(outcomes);
} finally {
  if (!values.keep) rmSync(root, { recursive: true });
}
