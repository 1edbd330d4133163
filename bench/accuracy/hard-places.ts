// Variants planted where callers lose them. Each place is scored by its sequence, so spelling does not count.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Allele, Call } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { genomeOf, type Genome } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { normalise } from '../../src/genomics/normalise.js';
import { insertOf, primersOf, type Amplicon } from '../../src/genomics/synthetic/library.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { changeAt, scorePlaces, type Place, type Shape } from './planted.js';
import { CONTIG, humanSlice, writeCase } from './simulated-case.js';
import { callsIn, type Row, type Workspace } from './workspace.js';

const SNV: Shape = [1, 1];
const SHAPES: Shape[] = [SNV, [1, 0], [4, 0], [20, 0], [45, 0], [0, 1], [0, 6], [0, 25]];
const SPACING = 700;
const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const isHet = ({ hz }: Call) => hz === 'het';

/** Each shape at each distance inwards from either edge of a stretch. */
const besideEdges = (distances: number[], shapes: Shape[]) =>
  distances.flatMap((distance) =>
    shapes.flatMap((shape) => [
      { shape, startIn: ({ start }: Interval) => start + distance },
      { shape, startIn: ({ end }: Interval) => end - distance - shape[0] },
    ]),
  );

/** The stretch that the place with this number has to itself. */
const slot = (at: number, chrom = CONTIG): Interval => ({
  chrom,
  start: (at + 1) * SPACING,
  end: (at + 2) * SPACING,
});
const middleOf = ({ chrom, start }: Interval, length: number): Interval => ({
  chrom,
  start: start + 220,
  end: start + 220 + length,
});

/** The simulator takes an insertion by a base beside it, which must not be a primer's. */
function withinInsert(allele: Allele, amplicon: Amplicon, genome: Genome): Allele {
  const { chrom, pos, ref, alt } = allele;
  if (ref) return allele;
  const [before = '', after = ''] = genome.bases(chrom, pos - 2, pos);
  return pos - 1 === insertOf(amplicon).start
    ? { chrom, pos, ref: after, alt: alt + after }
    : { chrom, pos: pos - 1, ref: before, alt: before + alt };
}

export async function besidePrimers(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  const plans = besideEdges(range(0, 20), SHAPES);
  const genome = await humanSlice(random, (plans.length + 2) * SPACING);
  const amplicons = plans.map((_, at): Amplicon => {
    const product = middleOf(slot(at), random.integer(170, 260));
    return { ...product, primerLength: random.integer(18, 27) };
  });
  const alleles = plans.map(({ shape, startIn }, at) =>
    withinInsert(
      changeAt(random, genome, CONTIG, startIn(insertOf(amplicons[at]!)), shape),
      amplicons[at]!,
      genome,
    ),
  );
  const rows: Row[] = [];
  for (const { type, profile, fraction, depth, label } of [
    { type: 'germ', profile: 'standard', fraction: 0.5, depth: 60, label: '60×, heterozygous' },
    { type: 'germ', profile: 'bwa', fraction: 0.5, depth: 60, label: '60×, heterozygous, `--profile bwa`' },
    { type: 'somat', profile: 'standard', fraction: 0.1, depth: 200, label: '200×, at 10%' },
  ] as const) {
    const places = alleles.map((allele, at): Place => ({
      ...slot(at),
      variants: [{ ...allele, fraction }],
      isRight: (call) => (type === 'germ' ? isHet(call) : Math.abs(call.ab! - fraction) < 0.08),
    }));
    const folder = workspace.folder(`primers-${type}`);
    const people = [{ variants: places.flatMap(({ variants }) => variants) }];
    writeCase(folder, amplicons.map(insertOf), { seed, genome, people, design: { amplicons }, depth });
    writeFileSync(join(folder, 'primers.bed'), formatBed(primersOf(amplicons)));
    const calls = await callsIn((await workspace.analyse(folder, { type, profile })).vcf);
    rows.push(scorePlaces(`Amplicons, ${label}: 0 to 20 bases from a primer`, 0.99, places, genome, calls));
  }
  return rows;
}

/** A capture run at 60× of the places, whose targets are their middles. */
async function captured(workspace: Workspace, name: string, genome: Genome, places: Place[], isMale = false) {
  const targets = places.map((place) => middleOf(place, 150));
  const folder = workspace.folder(name);
  const people = [{ variants: places.flatMap(({ variants }) => variants) }];
  writeCase(folder, targets, { seed: workspace.seed, genome, people, design: { targets }, depth: 60 });
  const sample = { sex: isMale ? 'male' : 'unknown' } as const;
  return callsIn((await workspace.analyse(folder, { sample })).vcf);
}

const heterozygous = (at: number, genome: Genome, alleles: Allele[], inTrans = false): Place => ({
  ...slot(at),
  variants: alleles.map((allele, index) => ({
    // The simulator takes an insertion by the base before it.
    ...(allele.ref ? allele : normalise(allele, genome)),
    fraction: 0.5,
    haplotype: inTrans && index > 0 ? 2 : 1,
  })),
  isRight: isHet,
});

export async function targetEdges(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const plans = besideEdges(range(-20, 10), [SNV, [4, 0], [20, 0], [0, 6]]);
  const genome = await humanSlice(random, (plans.length + 2) * SPACING);
  const places = plans.map(({ shape, startIn }, at) =>
    heterozygous(at, genome, [changeAt(random, genome, CONTIG, startIn(middleOf(slot(at), 150)), shape)]),
  );
  const calls = await captured(workspace, 'edges', genome, places);
  return [
    scorePlaces(
      "Capture, 60×: from 20 bases outside a target's edge to 10 inside",
      0.97,
      places,
      genome,
      calls,
    ),
  ];
}

export async function neighbours(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const pairs: [Shape, Shape][] = [
    [SNV, SNV],
    [SNV, [3, 0]],
    [[0, 4], SNV],
    [
      [5, 0],
      [2, 0],
    ],
  ];
  const plans = range(0, 20).flatMap((gap) =>
    pairs.flatMap((pair) => [false, true].map((inTrans) => ({ gap, pair, inTrans }))),
  );
  const genome = await humanSlice(random, (plans.length + 2) * SPACING);
  const places = plans.map(({ gap, pair: [first, second], inTrans }, at) => {
    const start = middleOf(slot(at), 150).start + 50;
    const alleles = [
      changeAt(random, genome, CONTIG, start, first),
      changeAt(random, genome, CONTIG, start + first[0] + gap, second),
    ];
    return heterozygous(at, genome, alleles, inTrans);
  });
  const calls = await captured(workspace, 'neighbours', genome, places);
  return [
    scorePlaces(
      'Capture, 60×: two variants 0 to 20 bases apart, in cis and in trans',
      0.95,
      places,
      genome,
      calls,
    ),
  ];
}

export async function repeats(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const plans = ['A', 'C', 'CA', 'CAG', 'TTTA', 'GGGGCC'].flatMap((unit) =>
    [5, 7, 9, 12].flatMap((copies) => [-2, -1, 1, 2].map((change) => ({ unit, copies, change }))),
  );
  let bases = (await humanSlice(random, (plans.length + 2) * SPACING)).bases(CONTIG, 0, Infinity);
  const startOf = (at: number) => middleOf(slot(at), 150).start + 40;
  plans.forEach(({ unit, copies }, at) => {
    bases =
      bases.slice(0, startOf(at)) + unit.repeat(copies) + bases.slice(startOf(at) + unit.length * copies);
  });
  const genome = genomeOf({ [CONTIG]: bases });
  const places = plans.map(({ unit, change }, at) => {
    const ref = unit.repeat(Math.max(0, -change));
    const alt = unit.repeat(Math.max(0, change));
    return heterozygous(at, genome, [{ chrom: CONTIG, pos: startOf(at) + 1, ref, alt }]);
  });
  const calls = await captured(workspace, 'repeats', genome, places);
  return [
    scorePlaces(
      'Capture, 60×: one or two units more or fewer in a repeat of 5 to 12',
      0.97,
      places,
      genome,
      calls,
    ),
  ];
}

export async function boysX(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  // Most of a boy's variants are on every read; were they not, his reads would show a second X.
  const fractions = [...Array<number>(12).fill(1), 0.25, 0.4, 0.6, 0.8];
  const plans = fractions.flatMap((fraction) => SHAPES.map((shape) => ({ fraction, shape })));
  const slice = await humanSlice(random, (plans.length + 2) * SPACING);
  const genome = genomeOf({ chrX: slice.bases(CONTIG, 0, Infinity) });
  const places = plans.map(({ fraction, shape }, at): Place => {
    const place = slot(at, 'chrX');
    const allele = changeAt(random, genome, 'chrX', middleOf(place, 150).start + 50, shape);
    return {
      ...place,
      variants: [{ ...normalise(allele, genome), fraction }],
      isRight: ({ hz, flags }) => (fraction === 1 ? hz === 'hemi' : /possible_mosaic/.test(flags ?? '')),
    };
  });
  const calls = await captured(workspace, 'x', genome, places, true);
  const whole = places.filter(({ variants }) => variants[0]!.fraction === 1);
  const mosaic = places.filter((place) => !whole.includes(place));
  return [
    scorePlaces("A boy's X, 60×: hemizygous", 0.97, whole, genome, calls),
    scorePlaces("A boy's X, 60×: mosaic at 25 to 80%, passing and flagged", 0.9, mosaic, genome, calls),
  ];
}
