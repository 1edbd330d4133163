import { reverseComplement } from '../sequence.js';
import { makeLibrary, slip } from './library.js';
import { Random } from './random.js';
import { ADAPTERS, sequence, type SimulatedPair, type SimulationOptions } from './reads.js';

export interface UmiOptions extends SimulationOptions {
  /** With `duplex` each end has a UMI, and both strands may be read. Otherwise R1 has the only one. */
  duplex: boolean;
  umiLength: number;
  /** The mean number of read pairs of a strand that is read at all. */
  copies: number;
}

/** Between the UMI and the DNA. */
const SPACER = 'T';
/** The chance that a strand of a duplex molecule gets through the library's making. */
const STRAND_YIELD = 0.75;
const PCR_CYCLES = 15;
/** For each base in each doubling, as of a proofreading polymerase. */
const PCR_ERROR_RATE = 5e-6;
/** Oxidised G reads as T, and deaminated C as T, in every copy of that strand. */
const DAMAGE_RATE = 4e-5;
const DAMAGE_PRODUCTS: Record<string, string | undefined> = { G: 'T', C: 'T' };
/** Places differ: by the base before, and tenfold at a methylated CpG. */
const DAMAGE_AFTER: Record<string, number | undefined> = { A: 0.5, C: 2, G: 1, T: 0.5 };
const CPG_DAMAGE = 10;
const MOST_DAMAGE = 2 * CPG_DAMAGE;
const SLIPPING_RUN = /(.)\1{5}/;

export function readStructureFor({ duplex, umiLength }: Pick<UmiOptions, 'duplex' | 'umiLength'>): string {
  const tagged = `${umiLength}M${SPACER.length}S+T`;
  return `${tagged} ${duplex ? tagged : '+T'}`;
}

const replaced = (bases: string, at: number, base: string) => bases.slice(0, at) + base + bases.slice(at + 1);

function damaged(random: Random, bases: string): string {
  if (!random.chance(bases.length * DAMAGE_RATE * MOST_DAMAGE)) return bases;
  const at = random.integer(1, bases.length - 1);
  const product = DAMAGE_PRODUCTS[bases[at]!];
  const proneness = (DAMAGE_AFTER[bases[at - 1]!] ?? 1) * (bases.startsWith('CG', at) ? CPG_DAMAGE : 1);
  return product && random.chance(proneness / MOST_DAMAGE) ? replaced(bases, at, product) : bases;
}

function copied(random: Random, bases: string, cycles: number, slippage: number): string {
  const copy = slippage > 0 ? slip(random, bases, (slippage * cycles) / PCR_CYCLES) : bases;
  if (!random.chance(copy.length * PCR_ERROR_RATE * cycles)) return copy;
  const at = random.integer(0, copy.length - 1);
  return replaced(copy, at, random.otherBase(copy[at]!));
}

/** The copies that get read. They share the errors of the cycles before their lines of descent part. */
function descendants(
  random: Random,
  bases: string,
  count: number,
  cycles: number,
  slippage: number,
): string[] {
  if (count === 0) return [];
  if (count === 1 || cycles === 0) return Array<string>(count).fill(copied(random, bases, cycles, slippage));
  let left = 0;
  for (let each = 0; each < count; each++) if (random.chance(0.5)) left++;
  return [left, count - left].flatMap((part) =>
    descendants(random, copied(random, bases, 1, slippage), part, cycles - 1, slippage),
  );
}

/** Reads with UMIs, and with errors from damage, PCR and the sequencer. `depth` is in molecules that are read. */
export function* simulateUmiReads(options: UmiOptions): Iterable<SimulatedPair> {
  const { seed, duplex, umiLength, copies, design, readLength = 150, paired = true } = options;
  const random = new Random(seed);
  const insert = 'targets' in design ? (design.insertSize?.[0] ?? Infinity) : Infinity;
  const basesRead = Math.min(insert, (readLength - umiLength) * (paired ? 2 : 1));
  let count = 0;
  for (const { bases, molecule } of makeLibrary(random, { ...options, slippage: 0 }, basesRead)) {
    const tag = () => random.bases(umiLength, 0.5) + SPACER;
    const top = tag() + bases + (duplex ? reverseComplement(tag()) : '');
    // Of the molecules that are read at all, so many have both strands.
    const hasBoth = duplex && random.chance(STRAND_YIELD / (2 - STRAND_YIELD));
    const slippage = SLIPPING_RUN.test(bases) ? (options.slippage ?? 0) : 0;
    for (const strand of hasBoth ? [top, reverseComplement(top)] : [top]) {
      let size = 1;
      while (random.chance(1 - 1 / copies)) size++;
      const firstCopy = copied(random, damaged(random, strand), 1, slippage);
      for (const copy of descendants(random, firstCopy, size, PCR_CYCLES - 1, slippage)) {
        const name = `SYNTHETIC:${seed}:FLOWCELL:1:1101:${count % 10_000}:${Math.floor(count++ / 10_000)}`;
        const R1 = sequence(random, name, copy + ADAPTERS.R1, readLength);
        const R2 = paired
          ? sequence(random, name, reverseComplement(copy) + ADAPTERS.R2, readLength)
          : undefined;
        yield { R1, R2, molecule };
      }
    }
  }
}
