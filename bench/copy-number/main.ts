// `varya cnv` on real runs with planted events, and on a run of exomes. Usage: npm run bench:cnv -- [accuracy|scale]...
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { syntheticCounts } from '../../src/genomics/synthetic/counts.js';
import { TEST_DATA } from '../accuracy/workspace.js';
import { duration, usageOf } from '../performance/measure.js';

const CASES = ['capture_cardio', 'amplicon_cftr', 'exome_chr1', 'capture_cancer_small'];
const SEEDS = [1, 2, 3];
const SAMPLES = 96;

interface Score {
  all: { found: number; events: number; recall: number };
  real: { found: number; events: number };
  false_per_sample: number;
}

const cnv = (counts: string, calls: string) => [
  process.execPath,
  join(PACKAGE_ROOT, 'bin/varya.js'),
  ...['cnv', counts, '-o', calls, '--lang', 'en'],
];

/** ExomeDepth is in neither Debian nor conda-forge, so its figures are those that the cases publish for the same seeds. */
function peerFigures(name: string): string {
  const rows = readFileSync(join(TEST_DATA, 'data/cnv/README.md'), 'utf8')
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()))
    .filter(([, own, peer]) => own === `\`${name}\`` && peer?.startsWith('ExomeDepth'));
  return rows.map((cells) => `${cells[2]}: ${cells[3]}, ${cells.at(-2)}`).join('; ');
}

async function accuracy(folder: string): Promise<void> {
  const rows = [];
  for (const name of CASES) {
    const pairs: string[] = [];
    for (const seed of SEEDS) {
      const spiked = join(folder, `${name}.${seed}`);
      await execa(join(TEST_DATA, 'tools/spike-cnv'), [
        join(TEST_DATA, 'data/cnv', name),
        spiked,
        '--seed',
        String(seed),
      ]);
      const [program = '', ...args] = cnv(join(spiked, 'counts.tsv'), join(spiked, 'calls.tsv'));
      await execa(program, args);
      pairs.push(spiked, join(spiked, 'calls.tsv'));
    }
    const score = JSON.parse((await execa(join(TEST_DATA, 'tools/score-cnv'), pairs)).stdout) as Score;
    rows.push({
      case: name,
      recall: score.all.recall,
      'false a sample': score.false_per_sample,
      real: `${score.real.found}/${score.real.events}`,
      'peer: recall, false': peerFigures(name),
    });
  }
  console.table(rows);
}

async function scale(folder: string): Promise<void> {
  const rows = [];
  for (const size of [20_000, 200_000]) {
    const contigs = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`chr${at + 1}`, size / 20]));
    const { targets, samples } = syntheticCounts({
      seed: 1,
      contigs,
      samples: SAMPLES,
      depth: 150,
      events: [],
    });
    const path = join(folder, 'counts.tsv');
    const lines = targets.map(({ chrom, start, end, name }, at) =>
      [chrom, start, end, name, ...samples.map(({ counts }) => counts[at])].join('\t'),
    );
    const header = ['chrom', 'start', 'end', 'name', ...samples.map(({ name }) => name)].join('\t');
    writeFileSync(path, `${header}\n${lines.join('\n')}\n`);
    const used = await usageOf(cnv(path, join(folder, 'calls.tsv')));
    rows.push({
      targets: size,
      samples: SAMPLES,
      wall: duration(used.wallMs),
      CPU: duration(used.cpuMs),
      MB: used.megabytes,
    });
  }
  console.table(rows);
}

const asked = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'varya-bench-cnv-'));
try {
  for (const part of [accuracy, scale])
    if (asked.length === 0 || asked.includes(part.name)) await part(folder);
} finally {
  rmSync(folder, { recursive: true });
}
