import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { variantKey, type Allele } from '../../src/core/variants/variant.js';
import { formatBed, readBed, readPrimers } from '../../src/genomics/formats/bed.js';
import type { Genome } from '../../src/genomics/genome.js';
import { IntervalIndex, subtractIntervals } from '../../src/genomics/intervals.js';
import { normalise } from '../../src/genomics/normalise.js';
import { insertOf, primersOf, type Amplicon } from '../../src/genomics/synthetic/library.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { CONTIG, humanSlice, writeCase } from './simulated-case.js';
import { callsIn, passing, readCase, type Row, type Workspace } from './workspace.js';

interface Change {
  name: string;
  removed: number;
  /** `before` is the reference just before the place. */
  added(random: Random, before: string): string;
}

const CHANGES: Change[] = [
  {
    name: '15 bases replaced by 3 to 9 (as in EGFR)',
    removed: 15,
    added: (random) => random.bases(3 * random.integer(1, 3)),
  },
  {
    name: '12 bases inserted, new or duplicated (as in ERBB2)',
    removed: 0,
    added: (random, before) => (random.chance(0.5) ? random.bases(12) : before.slice(-12)),
  },
  { name: '52 bases deleted (as in CALR)', removed: 52, added: () => '' },
];
const [PLACES_PER_CHANGE, AMPLICON_SPACING, PRIMER_BASES] = [20, 1000, 22];
/** Keeps the change, once left-aligned, out from under a primer. */
const CLEARANCE = 8;

function plant(random: Random, genome: Genome, amplicon: Amplicon, { removed, added }: Change): Allele {
  const insert = insertOf(amplicon);
  for (;;) {
    const start = random.integer(insert.start + CLEARANCE, insert.end - CLEARANCE - removed);
    const alt = added(random, genome.bases(CONTIG, start - 20, start));
    const allele = normalise(
      { chrom: CONTIG, pos: start + 1, ref: genome.bases(CONTIG, start, start + removed), alt },
      genome,
    );
    if (allele.pos > insert.start) return allele;
  }
}

export async function simulatedAmplicons(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  const count = CHANGES.length * PLACES_PER_CHANGE;
  const genome = await humanSlice(random, (count + 2) * AMPLICON_SPACING);
  const amplicons = Array.from({ length: count }, (_, at): Amplicon => {
    const start = (at + 1) * AMPLICON_SPACING;
    return { chrom: CONTIG, start, end: start + random.integer(150, 260), primerLength: PRIMER_BASES };
  });
  const alleles = amplicons.map((amplicon, at) =>
    plant(random, genome, amplicon, CHANGES[at % CHANGES.length]!),
  );
  const folder = workspace.folder('amplicons');
  const people = [{ variants: alleles.map((allele) => ({ ...allele, fraction: 0.05 })) }];
  writeCase(folder, amplicons.map(insertOf), { seed, genome, people, design: { amplicons }, depth: 1000 });
  writeFileSync(join(folder, 'primers.bed'), formatBed(primersOf(amplicons)));
  const calls = passing(await callsIn((await workspace.analyse(folder, { type: 'somat' })).vcf));

  const isFoundWhole = ({ start, end }: Amplicon, at: number) => {
    const keys = calls.filter(({ pos }) => pos > start && pos <= end).map(variantKey);
    if (keys.join() !== variantKey(alleles[at]!))
      console.error(`Planted ${variantKey(alleles[at]!)}; called: ${keys.join(', ')}`);
    return keys.join() === variantKey(alleles[at]!);
  };
  const found = amplicons.map(isFoundWhole);
  return CHANGES.map(({ name }, kind) => {
    const whole = found.filter((isFound, at) => isFound && at % CHANGES.length === kind).length;
    return {
      work: `Simulated amplicons, 1,000×, at 5%: ${name}`,
      target: 'Found, as one variant',
      result: `${whole} of ${PLACES_PER_CHANGE} places`,
      isMet: whole === PLACES_PER_CHANGE,
    };
  });
}

const DRIVERS = ['G719S', 'V600E', 'G13D'];

export async function realAmplicons(workspace: Workspace): Promise<Row[]> {
  const folder = readCase('amplicon_swift56g_grch38');
  const file = (name: string) => ({ path: join(folder, name), name });
  const calls = await callsIn((await workspace.analyse(folder, { type: 'somat' })).vcf);
  const keys = new Set(passing(calls).map(variantKey));
  const observed = readFileSync(join(folder, 'observed.tsv'), 'utf8').split('\n');
  const found = DRIVERS.filter((name) => {
    const [chrom = '', pos, ref = '', alt = ''] = observed.find((line) => line.includes(name))!.split('\t');
    return keys.has(variantKey({ chrom, pos: Number(pos), ref, alt }));
  });
  // Where one amplicon's primer lies inside another, the other's reads may rightly show a variant.
  const [primers, targets] = [await readPrimers(file('primers.bed')), await readBed(file('targets.bed'))];
  const onlyPrimer = new IntervalIndex(subtractIntervals(primers.regions, targets.regions));
  const fromPrimers = calls.filter(({ chrom, pos, ref }) =>
    onlyPrimer.overlaps(chrom, pos + ref.length - 2, pos + ref.length - 1),
  );
  return [
    {
      work: 'Real reads of `amplicon_swift56g_grch38`',
      target: 'G719S, V600E, G13D; no call from primer bases',
      result: `${found.join(', ')}; ${fromPrimers.length} from primer bases`,
      isMet: found.length === DRIVERS.length && fromPrimers.length === 0,
    },
  ];
}
