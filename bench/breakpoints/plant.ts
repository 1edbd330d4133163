// A panel on real sequence, and a person with an event of every kind and size at its targets.
import { ALU, L1_END, L1_START, SVA } from '../../src/genomics/breakpoints/element-sequences.js';
import { genomeOf } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { reverseComplement } from '../../src/genomics/sequence.js';
import type { Sequences } from '../../src/genomics/synthetic/genome.js';
import type { Random } from '../../src/genomics/synthetic/random.js';
import type { Haplotype, Piece } from '../../src/genomics/synthetic/rearranged.js';

export const SIZES = [50, 75, 100, 150, 200, 300, 500, 1000, 5000, 50_000];
export const SIZED_KINDS = ['DEL', 'DUP', 'INV', 'INS'] as const;
export const OTHER_KINDS = ['ALU', 'LINE1', 'SVA', 'BND'] as const;
export type Kind = (typeof SIZED_KINDS)[number] | (typeof OTHER_KINDS)[number];

/** For an insertion and a translocation, `start` and `end` are equal. */
export interface Planted extends Interval {
  kind: Kind;
  size: number;
  isHomozygous: boolean;
  /** Of a translocation. */
  partner?: Interval;
  /** What stands between `start` and `end`. */
  pieces: Piece[];
}

export interface Person {
  targets: Interval[];
  events: Planted[];
  haplotypes: Haplotype[];
  /** As `chrom:pos`. */
  snvs: Set<string>;
}

const CONTIG_BASES = 125_000;
const TARGET_BASES = 150;
/** A deletion or a duplication has one junction, and no read of it unless the molecule has this much of a target. */
const BAITED_BASES = 30;
const SPACING = 3000;
const SETS = 3;
const ELEMENTS_IN_SET = 3;
const SNV_SPACING = 1000;

export function cutIntoContigs(bases: string): Sequences {
  const count = Math.floor(bases.length / CONTIG_BASES);
  const contig = (at: number) => bases.slice(at * CONTIG_BASES, (at + 1) * CONTIG_BASES);
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`chr${at + 1}`, contig(at)]));
}

/** A copy that differs from the consensus at one base in a hundred, with its tail, on either strand. */
function mobileElement(random: Random, kind: Kind): string {
  const whole = kind === 'ALU' ? ALU : kind === 'SVA' ? SVA : L1_START + random.bases(4900) + L1_END;
  const isCutShort = kind !== 'ALU' && random.chance(0.7);
  const body = whole.slice(isCutShort ? random.integer(0, whole.length - 300) : 0);
  const copy = body.replace(/./g, (base) => (random.chance(0.01) ? random.otherBase(base) : base));
  const tailed = copy + 'A'.repeat(random.integer(15, 60));
  return random.chance(0.5) ? tailed : reverseComplement(tailed);
}

function piecesOf(random: Random, kind: Kind, size: number, span: Interval): Piece[] {
  // A junction often has a few new bases.
  const scar = random.bases(random.chance(0.3) ? random.integer(1, 10) : 0);
  if (kind === 'DEL') return [scar];
  if (kind === 'DUP') return [span, scar, span];
  if (kind === 'INV') return [{ ...span, isReversed: true }, scar];
  if (kind === 'INS') return [random.bases(size)];
  return [mobileElement(random, kind), { ...span, start: span.start - random.integer(7, 20) }];
}

/** Each event has one end, its first or its last, in a target. The other lies where its size puts it. */
function plantEvents(random: Random, contigs: string[]): Pick<Person, 'targets' | 'events'> {
  const set = [
    ...SIZED_KINDS.flatMap((kind) => SIZES.map((size) => ({ kind, size }))),
    ...(['ALU', 'LINE1', 'SVA'] as const).flatMap((kind) => Array(ELEMENTS_IN_SET).fill({ kind, size: 0 })),
  ] as { kind: Kind; size: number }[];
  const free = new Map(contigs.map((chrom) => [chrom, SPACING]));
  const targets: Interval[] = [];
  const events: Planted[] = [];
  function addTarget(chrom: string, position: number, margin = 0): void {
    const start = position - random.integer(margin, TARGET_BASES - margin);
    targets.push({ chrom, start, end: start + TARGET_BASES });
  }
  const wanted = Array.from({ length: SETS }, () => set).flat();
  for (const { kind, size } of wanted.sort((a, b) => b.size - a.size)) {
    const [chrom, from] = [...free].sort((a, b) => a[1] - b[1])[0]!;
    const start = from + random.integer(0, SPACING);
    const span = { chrom, start, end: start + (/DEL|DUP|INV/.test(kind) ? size : 0) };
    free.set(chrom, span.end + SPACING);
    addTarget(chrom, random.chance(0.5) ? span.start : span.end, /DEL|DUP/.test(kind) ? BAITED_BASES : 0);
    events.push({
      ...span,
      kind,
      size,
      isHomozygous: random.chance(0.2),
      pieces: piecesOf(random, kind, size, span),
    });
  }
  for (let at = 0; at + 1 < contigs.length; at += 2) {
    const [here, partner] = contigs.slice(at, at + 2).map((chrom) => {
      const start = random.integer(free.get(chrom)!, CONTIG_BASES - SPACING);
      return { chrom, start, end: start };
    }) as [Interval, Interval];
    addTarget(here.chrom, here.start);
    events.push({ ...here, partner, kind: 'BND', size: 0, isHomozygous: false, pieces: [] });
  }
  return { targets, events };
}

function chromosomesWith(events: Planted[], contigs: string[]): Piece[][] {
  const tails = new Map<string, { cut: number; tail: Interval }>();
  for (const { chrom, start, partner } of events) {
    if (!partner) continue;
    tails.set(chrom, { cut: start, tail: { ...partner, end: CONTIG_BASES } });
    tails.set(partner.chrom, { cut: partner.start, tail: { chrom, start, end: CONTIG_BASES } });
  }
  return contigs.map((chrom) => {
    const pieces: Piece[] = [];
    let start = 0;
    for (const event of events.filter((each) => each.chrom === chrom && !each.partner)) {
      pieces.push({ chrom, start, end: event.start }, ...event.pieces);
      start = event.end;
    }
    const { cut = CONTIG_BASES, tail = '' } = tails.get(chrom) ?? {};
    return [...pieces, { chrom, start, end: cut }, tail];
  });
}

export function plantPerson(random: Random, sequences: Sequences, depth: number): Person {
  const contigs = Object.keys(sequences);
  const { targets, events } = plantEvents(random, contigs);
  const snvs = new Set<string>();
  const withSnvs = (chrom: string) =>
    sequences[chrom]!.replace(/[ACGT]/g, (base, at: number) => {
      if (!random.chance(1 / SNV_SPACING)) return base;
      snvs.add(`${chrom}:${at + 1}`);
      return random.otherBase(base);
    });
  const haplotypes = [events, events.filter(({ isHomozygous }) => isHomozygous)].map((carried) => ({
    genome: genomeOf(Object.fromEntries(contigs.map((chrom) => [chrom, withSnvs(chrom)]))),
    chromosomes: chromosomesWith(carried, contigs),
    depth: depth / 2,
  }));
  return { targets, events, haplotypes, snvs };
}
