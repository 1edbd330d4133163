import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { isSequenceAllele } from '../../../src/core/findings/small-variant.js';
import type { Call } from '../../../src/core/variants/variant.js';
import { ALU, L1_END, SVA } from '../../../src/genomics/breakpoints/element-sequences.js';
import { formatBed } from '../../../src/genomics/formats/bed.js';
import { readCalls } from '../../../src/genomics/formats/vcf/calls.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { reverseComplement } from '../../../src/genomics/sequence.js';
import { insertOf, primersOf } from '../../../src/genomics/synthetic/library.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../../src/genomics/synthetic/reads.js';
import { simulateRearranged, type Piece } from '../../../src/genomics/synthetic/rearranged.js';
import { redoFromKept } from '../../../src/pipeline/sex/redo.js';
import { contextIn } from '../../support/jobs.js';
import { laboratory } from '../laboratory.js';

const random = new Random(19);
const replaced = (bases: string, at: number, text: string) =>
  bases.slice(0, at) + text + bases.slice(at + text.length);

/** With AC across every hundredth position, no junction between two of them can be moved. */
function contig(length: number): string {
  let bases = random.bases(length);
  for (let at = 100; at < length; at += 100) bases = replaced(bases, at - 1, 'AC');
  return bases;
}

const part = (chrom: string, start: number, end: number) => ({ chrom, start, end });
const around = (chrom: string, position: number) => part(chrom, position - 75, position + 75);
const isLarge = (call: Call) => !isSequenceAllele(call);
const describeCall = ({ chrom, pos, alt, end }: Call) => `${chrom}:${pos} ${alt} ${end ?? ''}`.trim();

describe('a captured germline sample', () => {
  const repeat = random.bases(300);
  let chr1 = contig(40_000);
  for (const [at, text] of [
    // The last bases of the deletion from 2000 to 4000 are those before it, but for one, which reads are aligned over.
    [1986, 'CTGAGTCTAGGCATC'],
    [3986, 'CTGAGTCTAGGCAGT'],
    [29_000, repeat],
    [31_000, repeat],
    // An intron from 34100 to 35000.
    [34_100, 'GT'],
    [34_998, 'AG'],
  ] as const)
    chr1 = replaced(chr1, at, text);

  for (const at of [6999, 14_999, 18_999, 24_999]) chr1 = replaced(chr1, at, 'G');
  const sequences = {
    chr1,
    chr2: replaced(contig(4000), 1999, 'GT'),
    chrX: replaced(contig(4000), 999, 'G'),
  };
  const targets = [
    ...[4000, 7000, 11_000, 15_000, 17_000, 19_000, 21_000, 25_000, 27_000, 38_000].map((at) =>
      around('chr1', at),
    ),
    part('chr1', 28_850, 29_100),
    part('chr1', 33_950, 34_100),
    part('chr1', 35_000, 35_150),
    around('chrX', 1000),
  ];
  const lab = laboratory(sequences, targets);
  const tail = 'A'.repeat(30);
  const on1 = (start: number, end: number) => part('chr1', start, end);
  const changed: Piece[][] = [
    [
      ...[on1(0, 2000), on1(4000, 9000), on1(7000, 11_000), { ...on1(11_000, 13_000), isReversed: true }],
      ...[on1(13_000, 15_015), ALU + tail, on1(15_000, 17_010), reverseComplement(L1_END.slice(300) + tail)],
      ...[
        on1(17_000, 19_012),
        SVA + tail,
        on1(19_000, 21_000),
        `T${random.bases(900)}G`,
        on1(21_000, 25_000),
      ],
      ...[on1(25_100, 29_100), on1(31_100, 38_000), part('chr2', 2000, 4000)],
    ],
    [part('chr2', 0, 2000), on1(38_000, 40_000)],
    [part('chrX', 0, 1000), part('chrX', 3000, 4000)],
    [on1(33_900, 34_100), on1(35_000, 35_200)],
  ];
  // One lies beside the deletion on the same copy, and one opposite it.
  const inCis = lab.snv('chr1', 4021);
  const opposite = lab.snv('chr1', 3971);
  const withSnv = ({ pos, alt }: typeof inCis) =>
    genomeOf({ ...sequences, chr1: replaced(chr1, pos - 1, alt) });
  const haplotypes = [
    { genome: withSnv(inCis), chromosomes: changed, depth: 25 },
    {
      genome: withSnv(opposite),
      chromosomes: [[on1(0, 15_015), ALU + tail, on1(15_000, 40_000)]],
      depth: 25,
    },
  ];
  const context = contextIn(lab.home);
  const sample = { name: 'S', sex: 'male', isNoTemplateControl: false } as const;
  let result: Awaited<ReturnType<typeof lab.analyse>>;
  const largeAt = (chrom: string, pos: number, calls = result.calls) =>
    calls.find((call) => isLarge(call) && call.chrom === chrom && Math.abs(call.pos - pos) < 400);

  beforeAll(async () => {
    const reads = simulateRearranged(haplotypes, { seed: 1, design: { targets, insertSize: [380, 90] } });
    result = await lab.analyse({ reads: [lab.fastq('germline', reads)], sample }, context);
  });

  it('has one passing record for each event, to the base and in order', () => {
    const exact = result.passed.filter((call) => isLarge(call) && call.outer_start === undefined);
    expect(exact.map((call) => `${describeCall(call)} ${call.hz}`)).toEqual([
      'chr1:2000 <DEL> 4000 het',
      'chr1:7000 <DUP> 9000 het',
      'chr1:11000 <INV> 13000 het',
      'chr1:15000 <INS:ME:ALU> 15000 hom',
      'chr1:17000 <INS:ME:LINE1> 17000 het',
      'chr1:19000 <INS:ME:SVA> 19000 het',
      'chr1:21000 <INS> 21000 het',
      'chr1:38000 A[chr2:2001[ het',
      'chrX:1000 <DEL> 3000 hemi',
    ]);
    const positions = result.calls.filter(({ chrom }) => chrom === 'chr1').map(({ pos }) => pos);
    expect(positions).toEqual(positions.toSorted((a, b) => a - b));
  });

  it('counts the molecules on each side, and names its caller', () => {
    const { allele_depth: carriers, read_depth: depth, ab, callers } = largeAt('chr1', 2000)!;
    expect(callers).toBe('breakpoints');
    expect(carriers).toBeGreaterThan(10);
    expect(ab).toBeCloseTo(carriers! / depth!, 3);
    expect(Math.abs(ab! - 0.5)).toBeLessThan(0.2);
    expect(largeAt('chr1', 15_000)!.ab).toBe(1);
    expect(largeAt('chr1', 7000)!.flags).toBe('uncertain_zygosity');
    expect(result.qc.vcf_stats.callers.breakpoints).toBe(result.calls.filter(isLarge).length);
    expect(JSON.parse(readFileSync(result.result('provenance.json'), 'utf8')).settings.breakpoints).toBe(
      true,
    );
  });

  it('finds a deletion between two copies of a repeat from pairs alone, and says how far it may reach', () => {
    const call = largeAt('chr1', 29_000)!;
    expect(call).toMatchObject({
      alt: '<DEL>',
      filter: 'PASS',
      outer_start: call.pos + 1 - 600,
      outer_end: call.end + 600,
    });
    expect(Math.abs(call.end! - call.pos - 2000)).toBeLessThan(300);
  });

  it('does not take a spliced copy of a gene for a deletion', () => {
    expect(largeAt('chr1', 34_100)).toMatchObject({ alt: '<DEL>', filter: 'retrocopy' });
  });

  it('passes the true small variants, and a deletion that is spelt out, but no echo of a breakpoint', () => {
    expect(result.passed.filter((call) => !isLarge(call))).toMatchObject([
      opposite,
      inCis,
      lab.allele('chr1', 25_001, 100, ''),
    ]);
    expect(result.calls.find(({ pos }) => pos === 4000)).toMatchObject({ filter: 'breakpoint_echo' });
  });

  it('keeps its events when the sex is changed', async () => {
    await redoFromKept(
      { sample: { ...sample, sex: 'female' }, panel: { qcThresholds: {} } },
      lab.fasta,
      context,
    );
    const calls: Call[] = [];
    for await (const batch of readCalls({ path: result.result('calls.vcf.gz'), name: 'calls' }))
      calls.push(...batch);
    expect(calls.map(describeCall)).toEqual(result.calls.map(describeCall));
    expect(largeAt('chrX', 1000, calls)).toMatchObject({ end: 3000, hz: 'hom', filter: 'PASS' });
  });
});

it('finds a translocation in a twentieth of a tumour, and writes it at the end that is on target', async () => {
  const targets = [around('chr2', 1000)];
  const lab = laboratory({ chr1: replaced(contig(3000), 1999, 'TG'), chr2: contig(3000) }, targets);
  const fused = [{ ...part('chr1', 2000, 3000), isReversed: true }, part('chr2', 1000, 3000)];
  const haplotypes = [
    { genome: lab.genome, chromosomes: [fused], depth: 20 },
    { genome: lab.genome, chromosomes: [[part('chr2', 0, 3000)]], depth: 380 },
  ];
  const reads = [lab.fastq('tumour', simulateRearranged(haplotypes, { seed: 1, design: { targets } }))];
  const { passed } = await lab.analyse({ reads, type: 'somat' });
  expect(passed).toMatchObject([{ chrom: 'chr2', pos: 1001, alt: '[chr1:2001[C', hz: null }]);
  expect(Math.abs(passed[0]!.ab! - 0.05)).toBeLessThan(0.025);
});

it('makes no call of primers, or of adapters that were left on', async () => {
  // Neighbours overlap, so one's adapter faces the other's.
  const amplicons = [500, 590, 680].map((start) => ({
    ...part('chr1', start, start + 110),
    primerLength: 20,
  }));
  const lab = laboratory({ chr1: contig(2000) }, amplicons.map(insertOf));
  const pairs = simulateReads({
    genome: lab.genome,
    people: [{ variants: [] }],
    design: { amplicons },
    depth: 40,
    seed: 1,
  });
  const recipe = { reads: [lab.fastq('amplicons', pairs)], panel: { preprocessing: { trim: false } } };
  const primers = lab.file('primers.bed', formatBed(primersOf(amplicons)));
  for (const method of [{ primers }, {}]) {
    const { calls, qc } = await lab.analyse({ ...recipe, ...method });
    expect(qc.pf_reads_aligned).toBeGreaterThan(0);
    expect(calls.filter(isLarge)).toEqual([]);
  }
});

it('finds a deletion that brings the primers of two amplicons together', async () => {
  const chr1 = replaced(contig(4000), 2999, 'G');
  const amplicons = [520, 2880].map((start) => ({ ...part('chr1', start, start + 200), primerLength: 20 }));
  const lab = laboratory({ chr1 }, amplicons.map(insertOf));
  const options = { people: [{ variants: [] }], depth: 30 };
  const joined = { ...part('chr1', 520, 680), primerLength: 20 };
  const deleted = genomeOf({ chr1: chr1.slice(0, 600) + chr1.slice(3000) });
  const pairs = [
    ...simulateReads({ ...options, genome: lab.genome, design: { amplicons }, seed: 1 }),
    ...simulateReads({ ...options, genome: deleted, design: { amplicons: [joined] }, seed: 2 }),
  ];
  const primers = lab.file('primers.bed', formatBed(primersOf(amplicons)));
  const { passed } = await lab.analyse({ reads: [lab.fastq('joined', pairs)], primers });
  expect(passed).toMatchObject([
    { pos: 600, end: 3000, alt: '<DEL>', hz: 'het', allele_depth: 30, read_depth: 60 },
  ]);
});

it("does not take long molecules for deletions, though the fast profile's aligner doubts them", async () => {
  const targets = [part('chr1', 1000, 4000)];
  const lab = laboratory({ chr1: contig(5000) }, targets);
  const design = { targets, insertSize: [750, 150] as [number, number] };
  const pairs = simulateReads({ genome: lab.genome, people: [{ variants: [] }], design, depth: 30, seed: 1 });
  const { calls, qc } = await lab.analyse({ reads: [lab.fastq('long', pairs)], profile: 'fast' });
  expect(qc.mean_dp).toBeGreaterThan(20);
  expect(calls.filter(isLarge)).toEqual([]);
});
