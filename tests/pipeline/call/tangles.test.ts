import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { linkSightings } from '../../../src/genomics/breakpoints/links.js';
import { ReadDensity } from '../../../src/genomics/calling/read-density.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../../src/genomics/synthetic/reads.js';
import { callShard } from '../../../src/pipeline/call/call-shard.js';
import { prepareFasta } from '../../../src/pipeline/references/indexes.js';
import { scratch } from '../../support/files.js';
import { jobOf } from '../../support/jobs.js';
import { laboratory, spelt } from '../laboratory.js';

const random = new Random(23);
const on1 = (start: number, end: number) => ({ chrom: 'chr1', start, end });

describe('a sample with crowded places and one deep target', () => {
  const chr1 = `${random.bases(2975)}GGGAAGACTCTGAAAAATGGTCACAGACAATGAGTTGG${random.bases(9000)}`;
  const targets = [on1(900, 1400), on1(2900, 3100), on1(5000, 8200), on1(10_000, 10_200)];
  const lab = laboratory({ chr1 }, targets);
  const snvs = (haplotype, positions) =>
    positions.map((pos) => ({ ...lab.snv('chr1', pos), fraction: 0.5, haplotype }));
  // One window, longer than a read. No read joins the second haplotype's two groups.
  const crowded = [
    ...snvs(1, [1045, 1064, 1083, 1102, 1121, 1140, 1159, 1178, 1197]),
    ...snvs(2, [1020, 1022, 1024, 1026, 1214, 1216, 1218, 1220]),
  ];
  const insertion = { ...lab.allele('chr1', 2991, 1, 'ATGAATGGCACT'), fraction: 1 };
  const besideIt = { ...lab.snv('chr1', 2999), fraction: 1 };
  const spread = snvs(1, [5100, 6000, 6001, 7050, 8100, 10_100]);
  const variants = [...crowded, insertion, besideIt, ...spread];
  let analysed;

  beforeAll(async () => {
    const reads = (seed, where, depth) => [
      ...simulateReads({
        seed,
        genome: lab.genome,
        people: [{ variants }],
        design: { targets: where },
        depth,
      }),
    ];
    const pairs = [...reads(1, targets, 50), ...reads(2, targets.slice(-1), 600)];
    analysed = await lab.analyse({ reads: [lab.fastq('tangles', pairs)] });
  });

  it('has every variant, and no large event where reads are clipped past the insertion', () => {
    expect(spelt(analysed.passed)).toEqual(spelt(variants));
  });

  it('has the same variants when its shard is too deep to be held whole', async () => {
    const { reference } = await jobOf({ fasta: lab.fasta, bed: lab.bed, reads: [] });
    const views = [];
    const task = {
      shard: targets.map((region, at) => ({
        chrom: 'chr1',
        regions: [region],
        previousEnd: targets[at - 1]?.end ?? 0,
      })),
      fasta: await prepareFasta(reference, lab),
      bam: analysed.result('reads.bam'),
      folder: join(scratch(), 'shard'),
      callers: [],
      claims: [],
      isSomatic: false,
      isConsensus: false,
      minDepth: 20,
      primers: null,
      hotspots: [{ ...on1(5990, 6010), hotspot: 0 }],
      readsPerShard: 500,
    };
    const { drafts, sensitivities } = await callShard(task, lab.genome, {
      onCommand: (pipe) => views.push(pipe),
    });
    expect(views.length).toBeGreaterThan(4);
    const counts = ({ pos, alt, read_depth, filter }) => [pos, alt, read_depth, filter];
    expect(drafts.map(({ call }) => counts(call))).toEqual(analysed.passed.map(counts));
    expect(sensitivities.map(({ hotspot, depth }) => [hotspot, depth > 20])).toEqual([
      [0, true],
      [0, true],
    ]);
  });

  it('is not led by two stray reads away from the site of an insertion', () => {
    const end = (position) => ({ chrom: 'chr1', position, keeps: 'right' });
    const sighting = (here, there, isAmbiguous, carriers, wellMapped) => ({
      end: end(here),
      partner: { end: end(there), inserted: 0, isAmbiguous },
      bases: chr1.slice(there, there + 40),
      carriers: Array.from({ length: carriers }, (_, at) => here + at),
      wellMapped,
    });
    const links = linkSightings(
      [sighting(9000, 1500, false, 2, 0), sighting(1500, 9000, true, 70, 70)],
      lab.genome,
    );
    expect(links[0].sightings[0].end.position).toBe(1500);
  });
});

it('thins only the deepest places, to about the limit', () => {
  const reads = [
    ...Array.from({ length: 50_000 }, () => 1000),
    ...Array.from({ length: 20_000 }, () => 1300),
    ...Array.from({ length: 300 }, () => 1600),
  ].map((start) => ({ start, end: start + 150, fragment: random.integer(0, 2 ** 30) }));
  const kept = reads.filter(ReadDensity.of(reads).thinning([on1(900, 1800)], 10_300));
  const keptAt = (start) => kept.filter((read) => read.start === start).length;
  expect(keptAt(1600)).toBe(300);
  for (const start of [1000, 1300]) expect(keptAt(start) / 5000).toBeCloseTo(1, 1);
});
