// Reading every sample's calls from one VCF, at ten times the samples. What follows the reading is the same for any file.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { openGenome, type Genome } from '../../src/genomics/genome.js';
import { placeCalls, type PlaceOptions } from '../../src/pipeline/import/place-calls.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { openDuckDb, quotePath, quoteText } from '../../src/server/results/parquet/duckdb.js';
import { duration, usageOf, type Row } from './measure.js';
import { bcftools, copiesOf, ensurePopulation, inFolder } from './population.js';

const SIZES = [20, 200] as const;
/** A twentieth of the exome. */
const CONTIG = 'syn1';
/** Reading the whole file for each would take the benchmark's time many times over, so a few stand for all. */
const READ_WHOLE = 2;

const peopleOf = (count: number) => Array.from({ length: count }, (_, at) => `P${at}`);

async function jointVcf(count: number): Promise<string> {
  const [text, packed] = [inFolder('joint.vcf'), inFolder(`joint-${count}.vcf.gz`)];
  if (existsSync(packed)) return packed;
  const duckDb = await openDuckDb({ memoryMb: 2000, threads: 1, spillFolder: inFolder('spill') });
  const connection = await duckDb.connect();
  const people = peopleOf(count);
  const cells = people.map((name) => `['0/0:31,0:31:90', '0/1:16,15:31:99', '1/1:0,31:31:93'][${name} + 1]`);
  await connection.run(`
    copy (
      select chrom, pos, '.', ref, alt, 500, 'PASS', '.', 'GT:AD:DP:GQ', ${cells.join()} from (
        select *, ${people.map((name, at) => `${copiesOf(at)} as ${name}`).join()}
        from ${quotePath(inFolder('sites.parquet'))} where chrom = '${CONTIG}')
      where greatest(${people.join()}) > 0 order by pos
    ) to ${quoteText(text)} (delimiter '\t', quote '', header false)`);
  connection.closeSync();
  duckDb.closeSync();
  const header = bcftools('view', '-h', '--no-version', inFolder('exome.vcf.gz'))
    .replace('#CHROM', '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="">\n#CHROM')
    .replace(/SYNTHETIC\n$/, `${people.join('\t')}\n`);
  writeFileSync(text, Buffer.concat([Buffer.from(header), readFileSync(text)]));
  bcftools('view', '--no-version', '-Oz', '-o', `${packed}.draft`, text);
  renameSync(`${packed}.draft`, packed);
  rmSync(text);
  return packed;
}

async function read(path: string, genome: Genome, columns: string[], parting?: PlaceOptions['parting']) {
  const before = process.cpuUsage();
  const counts: number[] = [];
  for (const column of columns) {
    let count = 0;
    for await (const calls of placeCalls({ path, name: path }, genome, { column, parting, warn() {} }))
      count += calls.length;
    counts.push(count);
  }
  const { user, system } = process.cpuUsage(before);
  return { counts, cpuMsEach: (user + system) / 1000 / columns.length };
}

async function measure(count: number, genome: Genome) {
  const [path, people, home] = [await jointVcf(count), peopleOf(count), inFolder('joint-home')];
  rmSync(home, { recursive: true, force: true });
  const whole = await read(path, genome, people.slice(0, READ_WHOLE));
  const parted = await read(path, genome, people, {
    home,
    identity: path,
    signal: new AbortController().signal,
  });
  rmSync(home, { recursive: true });
  const picking = ['view', '-H', '-s', people[0]!, '-c', '1', path];
  const peer = await usageOf([findProgram('bcftools') ?? 'bcftools', ...picking]);
  const theirs = bcftools(...picking).split('\n').length - 1;
  if (parted.counts[0] !== theirs || whole.counts.some((calls, at) => calls !== parted.counts[at]))
    throw new Error(
      `The calls differ: ${parted.counts[0]} parted, ${whole.counts[0]} whole, ${theirs} by bcftools`,
    );
  return { ours: parted.cpuMsEach, whole: whole.cpuMsEach, peer: peer.cpuMs };
}

export async function joint(): Promise<Row[]> {
  await ensurePopulation();
  const genome = await openGenome(inFolder('genome.fa'), { home: inFolder('import') });
  try {
    // Otherwise the first figure would hold the compiling of the code.
    await measure(SIZES[0], genome);
    const [small, large] = [await measure(SIZES[0], genome), await measure(SIZES[1], genome)];
    const both = (key: 'whole' | 'peer') => `${duration(large[key])} and ${duration(small[key])}`;
    const times = large.ours / small.ours;
    return [
      {
        work: `CPU time to read each sample's calls from a joint VCF of ${SIZES[1]}`,
        ours: `${duration(large.ours)}: ${times.toFixed(2)}×`,
        peer: `Of ${SIZES[0]}: ${duration(small.ours)}. The whole file for each: ${both('whole')}. \`bcftools view -s\`: ${both('peer')}`,
        target: '≤ 1.5×',
        holds: times <= 1.5,
      },
    ];
  } finally {
    genome.close();
  }
}
