// Times `varya annotate` beside snpEff and bcftools csq on a generated gene model of human size.
// Usage: npm run bench:annotate -- [--runs N] [--sets panel,million,genome] [--folder DIR]
// It needs snpEff, bcftools, samtools and GNU time.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { cacheFolder } from '../../src/core/node/folders.js';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { CALL_SETS, generate } from './generate.js';

interface Usage {
  wall: number;
  cpu: number;
  megabytes: number;
}
type SetName = keyof typeof CALL_SETS;

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '3' },
    sets: { type: 'string', default: 'panel,million,genome' },
    folder: { type: 'string' },
  },
});
const folder = resolve(values.folder ?? join(cacheFolder(), 'bench/annotate'));
const inFolder = (name: string) => join(folder, name);

const SNPEFF = ['java', '-Xmx8g', '-jar', process.env.SNPEFF_JAR ?? '/usr/share/java/snpeff.jar'];
// Without these two, snpEff reports its use to its authors and looks for databases online.
const SNPEFF_OPTIONS = ['-noLog', '-nodownload', '-c', 'snpEff.config'];
const VARYA = [process.execPath, join(PACKAGE_ROOT, 'bin/varya.js'), '--home', 'home', 'annotate'];
const VARYA_OPTIONS = ['--reference', 'genome.fa', '--genes', 'genes.gff3', '--transcripts', 'all'];

const PROGRAMS = {
  varya: (vcf: string) => [...VARYA, vcf, ...VARYA_OPTIONS, '--format', 'vcf'],
  snpEff: (vcf: string) => [...SNPEFF, 'ann', ...SNPEFF_OPTIONS, '-noStats', 'synthetic', vcf],
  'bcftools csq': (vcf: string) => ['bcftools', 'csq', '-p', 'a', '-f', 'genome.fa', '-g', 'genes.gff3', vcf],
  'varya, TSV, with ClinVar': (vcf: string) => [...VARYA, vcf, ...VARYA_OPTIONS, '--clinvar', 'clinvar.vcf'],
};
type Program = keyof typeof PROGRAMS;

const CASES: [SetName, Program[]][] = [
  ['panel', ['varya', 'snpEff', 'bcftools csq', 'varya, TSV, with ClinVar']],
  ['million', ['varya', 'snpEff', 'bcftools csq', 'varya, TSV, with ClinVar']],
  ['genome', ['varya', 'varya, TSV, with ClinVar']],
];

async function measure(command: string[]): Promise<Usage> {
  // The program writes to the file itself: relaying its output through this process would be timed with it.
  const redirected = ['sh', '-c', 'exec "$@" >output', 'sh', ...command];
  await execa('time', ['-f', '%e %U %S %M', '-o', 'usage', ...redirected], { cwd: folder });
  const [wall, user, system, kilobytes] = readFileSync(inFolder('usage'), 'utf8').split(' ').map(Number);
  return { wall: wall!, cpu: user! + system!, megabytes: kilobytes! / 1024 };
}

/** A program that stopped early, or annotated nothing, must not pass for a quick one. */
async function checkOutput(program: Program, set: SetName): Promise<void> {
  const count = async (pattern: string) =>
    Number((await execa('grep', ['-c', pattern, inFolder('output')], { reject: false })).stdout);
  const [rows, missense] = [await count('^[^#]'), await count('missense')];
  const { variants } = CALL_SETS[set];
  if (rows < variants || missense < variants / 200)
    throw new Error(`${program} wrote ${rows} rows, ${missense} of them missense, for ${set}`);
}

/** Each program builds what it keeps between runs: snpEff its database, Varya its caches. */
async function prepare(): Promise<void> {
  if (!existsSync(inFolder('ready'))) {
    console.error(`Generating the data in ${folder}...`);
    const database = inFolder('data/synthetic');
    rmSync(database, { recursive: true, force: true });
    mkdirSync(database, { recursive: true });
    generate(folder);
    await execa('samtools', ['faidx', inFolder('genome.fa')]);
    symlinkSync(inFolder('genome.fa'), join(database, 'sequences.fa'));
    symlinkSync(inFolder('genes.gff3'), join(database, 'genes.gff'));
    writeFileSync(inFolder('snpEff.config'), 'data.dir = ./data/\nsynthetic.genome : synthetic\n');
    const build = await measure([
      ...SNPEFF,
      'build',
      ...SNPEFF_OPTIONS,
      '-gff3',
      '-noCheckCds',
      '-noCheckProtein',
      'synthetic',
    ]);
    writeFileSync(inFolder('ready'), String(build.wall));
  }
  rmSync(inFolder('home'), { recursive: true, force: true });
  const first = await measure(PROGRAMS.varya('panel.vcf'));
  await measure(PROGRAMS['varya, TSV, with ClinVar']('panel.vcf'));
  const buildSeconds = readFileSync(inFolder('ready'), 'utf8');
  console.log(`Once for a reference: snpEff's build ${buildSeconds} s, Varya's first run ${first.wall} s.\n`);
}

const median = (usages: Usage[], field: keyof Usage) =>
  usages.map((usage) => usage[field]).sort((a, b) => a - b)[usages.length >> 1]!;

await execa(process.execPath, [join(PACKAGE_ROOT, 'scripts/build.js'), '--node']);
await prepare();
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}; medians of ${values.runs} interleaved runs.\n`,
);
console.log(
  '| Variants | Program | Wall, s (range) | CPU, s | Variants/s | Memory, MB |\n| --- | --- | --- | --- | --- | --- |',
);
const results = new Map<string, Usage[]>();
const cases = CASES.filter(([set]) => values.sets.split(',').includes(set));
for (const [set, programs] of cases) {
  // The largest set is there for its memory, which one run shows.
  for (let run = 0; run < (set === 'genome' ? 1 : Number(values.runs)); run++) {
    for (const program of programs) {
      const usage = await measure(PROGRAMS[program](`${set}.vcf`));
      await checkOutput(program, set);
      results.set(`${set} ${program}`, [...(results.get(`${set} ${program}`) ?? []), usage]);
    }
  }
  for (const program of programs) {
    const usages = results.get(`${set} ${program}`)!;
    const [wall, walls, { variants }] = [
      median(usages, 'wall'),
      usages.map((usage) => usage.wall),
      CALL_SETS[set],
    ];
    const time = `${wall.toFixed(1)} (${Math.min(...walls).toFixed(1)}–${Math.max(...walls).toFixed(1)})`;
    const rest = [
      median(usages, 'cpu').toFixed(1),
      Math.round(variants / wall).toLocaleString('en'),
      Math.round(median(usages, 'megabytes')),
    ];
    console.log(`| ${[variants.toLocaleString('en'), program, time, ...rest].join(' | ')} |`);
  }
}
rmSync(inFolder('output'));

const ratio = (set: SetName, field: keyof Usage) =>
  median(results.get(`${set} snpEff`)!, field) / median(results.get(`${set} varya`)!, field);
const speed = (set: SetName) =>
  `${ratio(set, 'wall').toFixed(1)}× by wall time, ${ratio(set, 'cpu').toFixed(1)}× by CPU`;
function target([set, programs]: (typeof CASES)[number]): [text: string, isMet: boolean] {
  if (set === 'million')
    return [`A million variants at 3× snpEff's speed: ${speed(set)}`, ratio(set, 'wall') >= 3];
  if (set === 'panel') return [`A panel at 4× snpEff's speed: ${speed(set)}`, ratio(set, 'wall') > 4];
  const memory = Math.max(
    ...programs.map((program) => median(results.get(`${set} ${program}`)!, 'megabytes')),
  );
  return [`Five million variants in 1 GB: ${Math.round(memory)} MB`, memory < 1024];
}
const targets = cases.map(target);
console.log(`\n${targets.map(([text, isMet]) => `${isMet ? 'met' : 'MISSED'}: ${text}`).join('\n')}`);
process.exitCode = targets.every(([, isMet]) => isMet) ? 0 : 1;
