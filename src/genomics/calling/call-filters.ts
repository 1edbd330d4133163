import { GRADES } from '../umi/evidence.js';
import { isSnv, lengthChange } from './edits.js';
import { librarySlippagePhred, type Noise } from './noise.js';
import { LOW_FRACTION, LOWEST_INHERITED_FRACTION, judgeOrigin, isTumoursOwn } from './origin.js';
import { placementOf, WELL_MAPPED } from './placement.js';
import { gradeAt, isBeyondErrors } from './rare-changes.js';
import type { Read } from './reads.js';
import { EXTENSION_PHRED } from './realign.js';
import { repeatOf } from './repeats.js';
import type { ReferenceSlice } from './sequence.js';
import type { Finding } from './settle.js';
import { binomialAtMost, fisherExact, fromPhred, median } from './statistics.js';
import { depthOf, fractionOf, type Witnesses, countOf } from './support.js';
import type { Model } from './windows.js';

/** What a finding is judged in the light of. */
export interface Circumstances {
  model: Model;
  /** A tumour's nuclear DNA, where fixation damage and inherited variants matter. */
  isTumour: boolean;
  /** The panel's. */
  minDepth: number;
  reference: ReferenceSlice;
  noise: Noise;
}

interface Rule {
  meaning: string;
  applies(finding: Finding, circumstances: Circumstances): boolean;
}

/** At most one chance in ten that the change is absent. */
export const MIN_QUALITY = 10;
/** Under this, damage and PCR errors that are peculiar to a place are as common as mutations. */
export const MIN_FRACTION = 0.01;
/** Chance alone then fails about one true call in a thousand for each test. */
const SIGNIFICANCE = 0.001;
const WHOLE_COPY = { molecules: 8, fraction: 0.3, baseQuality: 30 };
/** For what is otherwise beyond doubt. A genome has millions of those, and chance would fail hundreds. */
const WHOLE_COPY_SIGNIFICANCE = 1e-6;
/** Damage strikes molecules one at a time, so it seldom reaches this fraction. */
const DAMAGE_FRACTION = 0.1;
const READ_END_BASES = 10;
/** Few reads span an insertion this long, so its zygosity rests on depth. */
const UNSPANNED_INSERTION = 100;
/** A larger edit would itself be counted as several differences. */
const EXTRA_DIFFERENCES = 4;
const SMALL_EDIT_BASES = 3;
/** So many of the bases read just before it, out of so many, are a run. */
const RUN_BASES = 9;
const RUN_LOOKBACK = 12;
/** Repeats of one length differ this much in how they slip. */
const SLIPPAGE_SPREAD = 4;

function split(witnesses: Witnesses, test: (read: Read) => boolean): [number, number] {
  const counts: [number, number] = [0, 0];
  for (const mates of witnesses) for (const read of mates) counts[test(read) ? 0 : 1]++;
  return counts;
}

/** Whether the carriers keep to one class of reads when the others do not. */
function isOneSided(carriers: [number, number], others: [number, number], significance: number): boolean {
  const rare = carriers[0] < carriers[1] ? 0 : 1;
  const share = (counts: [number, number]) => counts[rare] / (counts[0] + counts[1]);
  return share(carriers) < 0.2 * share(others) && fisherExact(carriers, others) < significance;
}

const keepsToOneDirection = ({ support: { carriers, others } }: Finding, significance: number) =>
  isOneSided(
    split(carriers, (read) => read.isReverse),
    split(others, (read) => read.isReverse),
    significance,
  );

const medianOf = (witnesses: Witnesses, value: (read: Read) => number) => median(witnesses.flat().map(value));

/** It is on as many molecules as an inherited variant is, and on sound bases. A sequencer's errors are seldom both. */
function isWholeCopy({ edit, support }: Finding, { model }: Circumstances): boolean {
  const qualityOf = (read: Read) => read.quality(Math.max(0, read.offsetAt(edit.start)));
  return (
    model === 'diploid' &&
    support.carriers.length >= WHOLE_COPY.molecules &&
    fractionOf(support) >= WHOLE_COPY.fraction &&
    medianOf(support.carriers, qualityOf) >= WHOLE_COPY.baseQuality
  );
}

/** A duplex molecule has the base on both strands. */
function moleculeStrands(
  { edit, support }: Finding,
  side: 'carriers' | 'others',
  { noise }: Circumstances,
): [number, number] {
  const single = support[side].filter(
    (mates) => !noise.consensus || GRADES[gradeAt(mates, edit.start)] !== 'duplex',
  );
  const duplexes = support[side].length - single.length;
  const top = single.filter(([read]) => read!.isFromTopStrand).length;
  return [top + duplexes, single.length - top + duplexes];
}

function looksLikeDeamination({ edit, support }: Finding, { reference, isTumour }: Circumstances): boolean {
  const change = reference.at(edit.start) + edit.bases;
  return (
    isTumour && isSnv(edit) && (change === 'CT' || change === 'GA') && fractionOf(support) < DAMAGE_FRACTION
  );
}

/** Reasons for which a call does not pass. It is reported all the same, with these names in FILTER. */
export const FILTERS = {
  low_quality: {
    meaning: `The reads leave more than one chance in ten that the change is absent (QUAL under ${MIN_QUALITY})`,
    applies: ({ quality }) => quality < MIN_QUALITY,
  },
  low_fraction: {
    meaning:
      'Too few of the molecules carry it: under 1% (after a UMI consensus, also no more than its errors could give), or in a germline analysis clearly fewer than one copy of two gives',
    applies: ({ edit, support }, { model, reference, noise }) =>
      model === 'mixture'
        ? fractionOf(support) < MIN_FRACTION && !isBeyondErrors(edit, support, reference, noise)
        : fractionOf(support) < LOW_FRACTION &&
          binomialAtMost(support.carriers.length, depthOf(support), LOWEST_INHERITED_FRACTION) <
            10 * SIGNIFICANCE,
  },
  strand_bias: {
    meaning: 'It is read almost only in one direction, though the place is read in both',
    applies: (finding, circumstances) =>
      keepsToOneDirection(finding, SIGNIFICANCE) &&
      (!isWholeCopy(finding, circumstances) || keepsToOneDirection(finding, WHOLE_COPY_SIGNIFICANCE)),
  },
  read_position: {
    meaning: `It is seen almost only within ${READ_END_BASES} bases of the ends of reads`,
    applies({ edit, support: { carriers, others } }) {
      const isAtEnd = (read: Read) =>
        Math.min(edit.start - (read.start - read.leftClip), read.end + read.rightClip - edit.end) <
        READ_END_BASES;
      if (lengthChange(edit) !== 0) return false;
      const atEnds = split(carriers, isAtEnd);
      return atEnds[0] > atEnds[1] && isOneSided(atEnds, split(others, isAtEnd), 10 * SIGNIFICANCE);
    },
  },
  mapping_quality: {
    meaning: 'Its reads fit another place about as well',
    applies: ({ support }, { model }) =>
      placementOf(support.carriers) === 'unknown' ||
      (model === 'mixture' && placementOf(support.carriers) === 'likely'),
  },
  foreign_reads: {
    meaning:
      'It is on a minority of reads that differ from the reference in many other places, as a pseudogene would',
    applies: ({ edit, support, inNormal }, { model }) =>
      !(inNormal && isTumoursOwn(countOf(support), countOf(inNormal.support))) &&
      edit.end - edit.start + edit.bases.length <= SMALL_EDIT_BASES &&
      fractionOf(support) < LOWEST_INHERITED_FRACTION &&
      (model === 'mixture' || binomialAtMost(support.carriers.length, depthOf(support), 0.5) < 0.05) &&
      medianOf(support.carriers, (read) => read.differences) >=
        medianOf(support.others, (read) => read.differences) + EXTRA_DIFFERENCES,
  },
  after_homopolymer: {
    meaning:
      'It only prolongs a long run of one base, in the reads that have just come through that run and lost step',
    applies(finding, circumstances) {
      const { edit } = finding;
      const { carriers, others } = finding.support;
      const { reference } = circumstances;
      if (!isSnv(edit)) return false;
      const before = [
        reference.text(edit.start - RUN_LOOKBACK, edit.start),
        reference.text(edit.end, edit.end + RUN_LOOKBACK),
      ];
      const [isRunLeft, isRunRight] = before.map((bases) => bases.split(edit.bases).length > RUN_BASES);
      if (!(isRunLeft || isRunRight) || isWholeCopy(finding, circumstances)) return false;
      const isInStep = (read: Read) => !(read.isReverse ? isRunRight : isRunLeft);
      const [forIt] = split(carriers, isInStep);
      const [againstIt] = split(others, isInStep);
      return againstIt >= 3 && forIt < Math.max(1, 0.1 * carriers.length);
    },
  },
  slippage: {
    meaning: "It changes the length of a repeat in no more molecules than this library's slippage could",
    applies({ edit, support }, { model, reference, noise }) {
      const repeat = model === 'mixture' && repeatOf(edit, reference);
      if (!repeat) return false;
      const furtherUnits = Math.abs(lengthChange(edit)) / repeat.unit - 1;
      const phred = librarySlippagePhred(noise, repeat.unit, repeat.length) + EXTENSION_PHRED * furtherUnits;
      const rate = Math.min(LOW_FRACTION, SLIPPAGE_SPREAD * fromPhred(phred));
      const chance = 1 - binomialAtMost(support.carriers.length - 1, depthOf(support), rate);
      return chance > SIGNIFICANCE && fractionOf(support) < LOWEST_INHERITED_FRACTION;
    },
  },
  ffpe: {
    meaning: 'A C>T change at a low fraction on one strand of the original DNA only, as formalin causes',
    applies: (finding, circumstances) =>
      looksLikeDeamination(finding, circumstances) &&
      isOneSided(
        moleculeStrands(finding, 'carriers', circumstances),
        moleculeStrands(finding, 'others', circumstances),
        10 * SIGNIFICANCE,
      ),
  },
} satisfies Record<string, Rule>;

/** Reasons for a closer look that do not stop a call from passing. */
export const FLAGS = {
  low_depth: {
    meaning: "Fewer molecules cover it than the panel's minimum depth",
    applies: ({ support }, { minDepth }) => depthOf(support) < minDepth,
  },
  uncertain_zygosity: {
    meaning: 'The reads do not settle whether one copy has it or both',
    applies({ edit, isHomozygous, heterozygousQuality, support }, { model }) {
      const chanceOfError = isHomozygous
        ? 1 - fromPhred(heterozygousQuality)
        : fromPhred(heterozygousQuality);
      // The molecules that lack it may be another copy's.
      const restsOnAmbiguous = !isHomozygous && placementOf(support.others) !== 'sure';
      return (
        model === 'diploid' &&
        (chanceOfError > 0.05 || restsOnAmbiguous || lengthChange(edit) >= UNSPANNED_INSERTION)
      );
    },
  },
  uncertain_place: {
    meaning: `Nearly all of its reads fit another place almost as well (mapping quality under ${WELL_MAPPED})`,
    applies: ({ support }, { model }) => model === 'diploid' && placementOf(support.carriers) === 'likely',
  },
  possible_strand_bias: {
    meaning: 'It is on sound bases of many molecules, but nearly all of them are read in one direction',
    applies: (finding, circumstances) =>
      keepsToOneDirection(finding, SIGNIFICANCE) && isWholeCopy(finding, circumstances),
  },
  probable_germline: {
    meaning: 'Its fraction is what an inherited variant would have',
    applies: ({ support, inNormal }, { isTumour }) =>
      isTumour &&
      (!inNormal || judgeOrigin(countOf(support), countOf(inNormal.support)) === 'unknown') &&
      fractionOf(support) >= LOW_FRACTION &&
      binomialAtMost(support.carriers.length, depthOf(support), LOWEST_INHERITED_FRACTION) > 0.05,
  },
  possible_ffpe: {
    meaning: 'A C>T change at a low fraction that was not seen twice on each strand of the original DNA',
    applies: (finding, circumstances) =>
      looksLikeDeamination(finding, circumstances) &&
      Math.min(...moleculeStrands(finding, 'carriers', circumstances)) < 2,
  },
} satisfies Record<string, Rule>;

const REFUTED = 'refuted';
const CALLER_FILTERED = 'caller_filtered';

export const FILTER_MEANINGS: Record<string, string> = {
  ...Object.fromEntries(Object.entries(FILTERS).map(([name, { meaning }]) => [name, meaning])),
  [REFUTED]: 'A caller reported it, but once realigned the reads are better explained without it',
  [CALLER_FILTERED]: 'Every caller that reported it also failed it by its own filters',
};

export function filtersAndFlagsOf(
  finding: Finding,
  circumstances: Circumstances,
): { filters: string[]; flags: string[] } {
  if (!finding.isConfirmed) return { filters: [REFUTED], flags: [] };
  const applying = (rules: Record<string, Rule>) =>
    Object.keys(rules).filter((name) => rules[name]!.applies(finding, circumstances));
  const { claims } = finding;
  const isCallerFiltered = claims.length > 0 && claims.every(({ filters }) => filters.length > 0);
  return {
    filters: [...applying(FILTERS), ...(isCallerFiltered ? [CALLER_FILTERED] : [])],
    flags: applying(FLAGS),
  };
}
