import { GRADES } from '../umi/evidence.js';
import type { ByGrade, GradedPileup } from './graded-pileup.js';
import { BASE_RANKS, type ReferenceSlice } from './sequence.js';

/** How often errors alone may give a passing call of one change. With three at each base, that is 0.3 in 100 kb. */
export const FALSE_CALL_CHANCE = 1e-6;
/** A change that errors give this seldom is weighed as a candidate, and is left out of the measured rates. */
export const SUSPECT_CHANCE = 1e-3;
/** For one given wrong base, by grade. Where there is little to measure, as if one error had been seen at this rate. */
const USUAL_RATES = [1e-4, 3e-5, 1e-6];
/** A methylated C deaminates far faster than another, on one strand at a time. */
const USUAL_CPG_RATES = [3e-4, 2e-4, 1e-6];
/** Kinds of substitution are numbered `4 × the true base's rank + the read base's rank`, and these two follow. */
const CPG_KINDS = { CT: 16, GA: 17 };
const KINDS = 18;
const RANKS = [0, 1, 2, 3];
/** One round finds the plain variants, and the next those that they had hidden. */
const ROUNDS = 2;
/** Not even badly fixed tissue has this much damage at a place. */
const VARIANT_SHARE = 0.08;

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/**
 * The fewest molecules that errors reach with no more than this chance, where `expected` is their mean. Places
 * differ in their rate by about as much as the rate itself, so the count is geometric and not Poisson.
 */
export function fewestBeyondErrors(expected: number, chance: number): number {
  return Math.max(2, Math.ceil(Math.log(chance) / Math.log(expected / (1 + expected))));
}

/** Errors expected among the molecules of a grade and of the better ones. */
export const expectedErrors = (depths: ByGrade, rates: ByGrade, lowest: number): number =>
  sumOf(depths.map((depth, grade) => depth * rates[grade]!).slice(lowest));

/** Whether errors cannot explain the carriers: among all molecules, or among the better confirmed alone. */
export function exceedsErrors(carriers: ByGrade, depths: ByGrade, rates: ByGrade, chance: number): boolean {
  return GRADES.some(
    (_, lowest) =>
      sumOf(carriers.slice(lowest)) >= fewestBeyondErrors(expectedErrors(depths, rates, lowest), chance),
  );
}

/** -1 where the base is the reference's, or the reference has none. */
function kindOf(reference: ReferenceSlice, position: number, rank: number): number {
  const truth = BASE_RANKS[reference.codes[position - reference.start] ?? 0]!;
  if (truth < 0 || truth === rank) return -1;
  const change = 'ACGT'[truth]! + 'ACGT'[rank]!;
  if (change === 'CT' && reference.at(position + 1) === 'G') return CPG_KINDS.CT;
  if (change === 'GA' && reference.at(position - 1) === 'C') return CPG_KINDS.GA;
  return 4 * truth + rank;
}

interface Mismatch {
  kind: number;
  carriers: ByGrade;
  depths: ByGrade;
}

const emptyTable = () => Array.from({ length: KINDS }, () => GRADES.map(() => 0));

function add(total: ByGrade, counts: ByGrade, sign = 1): ByGrade {
  counts.forEach((count, grade) => (total[grade]! += sign * count));
  return total;
}

function ratesOf(kind: number, errors: ByGrade, bases: ByGrade): ByGrade {
  const usual = kind < CPG_KINDS.CT ? USUAL_RATES : USUAL_CPG_RATES;
  return usual.map((rate, grade) => (errors[grade]! + 1) / (bases[grade]! + 1 / rate));
}

/** The errors that a library's consensus reads still have, by grade, measured where they show no variant. */
export class ConsensusErrors {
  /** By kind of substitution. */
  readonly rates: ByGrade[];

  constructor(readonly pileups: readonly GradedPileup[]) {
    const bases = emptyTable();
    const errors = emptyTable();
    let counted: Mismatch[] = [];
    for (const pileup of pileups) {
      const { reference } = pileup;
      for (let position = reference.start; position < reference.end; position++) {
        const depths = pileup.depthsAt(position);
        for (const rank of sumOf(depths) > 0 ? RANKS : []) {
          const kind = kindOf(reference, position, rank);
          if (kind < 0) continue;
          add(bases[kind]!, depths);
          const carriers = pileup.mismatches.get(4 * (position - reference.start) + rank);
          if (!carriers) continue;
          add(errors[kind]!, carriers);
          counted.push({ kind, carriers, depths });
        }
      }
    }
    // Each place is judged by the others, or a variant in a small amplicon would be its own excuse.
    const isError = ({ kind, carriers, depths }: Mismatch) => {
      const elsewhere = ratesOf(
        kind,
        add([...errors[kind]!], carriers, -1),
        add([...bases[kind]!], depths, -1),
      );
      const isPlainVariant = sumOf(carriers) > Math.max(2, VARIANT_SHARE * sumOf(depths));
      if (!isPlainVariant && !exceedsErrors(carriers, depths, elsewhere, SUSPECT_CHANCE)) return true;
      add(errors[kind]!, carriers, -1);
      add(bases[kind]!, depths, -1);
      return false;
    };
    const share = ({ carriers, depths }: Mismatch) => sumOf(carriers) / sumOf(depths);
    counted.sort((a, b) => share(b) - share(a));
    for (let round = 0; round < ROUNDS; round++) counted = counted.filter(isError);
    this.rates = errors.map((each, kind) => ratesOf(kind, each, bases[kind]!));
  }

  /** Of the change to the base of this rank; null if that is no change. */
  ratesAt(reference: ReferenceSlice, position: number, rank: number): ByGrade | null {
    return this.rates[kindOf(reference, position, rank)] ?? null;
  }
}
