// Microsatellite instability. Without mismatch repair a run of one base shrinks by several. Slippage in the library
// shortens it too, but each further base is lost no more often than the one before, so the lengths fall off at least
// geometrically from an allele. Molecules beyond that are another population of cells.
import type { Biomarker, BiomarkerNote, BiomarkerSettings, Purity } from '../../core/analysis/biomarkers.js';
import { purityValues } from '../../core/findings/biomarker.js';
import type { Instability } from '../../core/findings/instability.js';
import { binomialAtMost } from '../calling/statistics.js';
import type { RepeatLengths } from './microsatellites.js';
import { joinNotes, purityDoubt } from './purity.js';

const SIGNIFICANCE = 0.005;
/** One allele of a tumour of 20% is on 10% of the molecules, and slippage spreads those. */
const LEAST_EXCESS = 0.03;
/** A length with this share of the commonest one's molecules may be an allele. */
const ALLELE_SHARE = 0.35;
/** From this share, shorter or longer molecules may be an inherited allele. */
const INHERITED_SHARE = 0.3;
const STEEPEST_FALL = 0.02;
const FLATTEST_FALL = 0.7;
/** A tumour's library may slip this much more than its normal's. */
const LIBRARY_FACTOR = 4;
const LEAST_NORMAL_DEPTH = 20;

export interface InstabilityInput {
  own: RepeatLengths[];
  normal: RepeatLengths[] | null;
  /** Other people's normals. A repeat that looks unstable in a third of them is left out. */
  otherNormals: RepeatLengths[][];
  purity: Purity | null;
  settings: BiomarkerSettings;
}

const sum = (counts: number[]) => counts.reduce((all, count) => all + count, 0);
const shareUnder = (molecules: number[], length: number) =>
  sum(molecules.slice(0, Math.max(0, length))) / sum(molecules);

function shortestAllele(molecules: number[], from: number): number {
  const most = Math.max(0, ...molecules.slice(from));
  return molecules.findIndex((count, length) => length >= from && count >= ALLELE_SHARE * most);
}

/** The greatest share of molecules that are at least two bases short of the allele and that slippage cannot give. */
function excessOf(molecules: number[], allele: number, normal?: number[]): number {
  const depth = sum(molecules);
  let fall = FLATTEST_FALL;
  let excess = 0;
  for (let length = allele - 1; length > 0; length--) {
    // With room for chance in the counts.
    const here = molecules[length]! + Math.sqrt(molecules[length]!) + 1;
    fall = Math.max(STEEPEST_FALL, Math.min(fall, here / (molecules[length + 1]! + 1)));
    let expected = (here * fall) / (1 - fall) / depth;
    if (normal) {
      const inNormal = shareUnder(normal, length);
      const error = Math.sqrt(inNormal / sum(normal));
      expected = Math.max(
        inNormal + 2 * error,
        Math.min(expected, LIBRARY_FACTOR * (inNormal + error + 1 / sum(normal))),
      );
    }
    const shorter = sum(molecules.slice(0, length));
    if (shorter / depth - expected <= excess) continue;
    if (binomialAtMost(shorter - 1, depth, expected) > 1 - SIGNIFICANCE) excess = shorter / depth - expected;
  }
  return excess;
}

type State = 'stable' | 'unstable' | 'shorter' | 'longer';

/** People differ by a base at many repeats, so the allele is looked for from one under the reference's length. */
function stateAlone({ length, molecules }: RepeatLengths): State {
  const excess = excessOf(molecules, shortestAllele(molecules, length - 1));
  const isShorter = shareUnder(molecules, length - 1) >= INHERITED_SHARE;
  if (excess >= LEAST_EXCESS && !isShorter) return 'unstable';
  if (isShorter && (excess >= LEAST_EXCESS || shortestAllele(molecules, 0) < length - 2)) return 'shorter';
  return 1 - shareUnder(molecules, length + 2) >= INHERITED_SHARE ? 'longer' : 'stable';
}

function statesOf({ own, normal, otherNormals, settings }: InstabilityInput): State[] {
  const bySite = (sites: RepeatLengths[]) =>
    new Map(sites.flatMap((each) => (sum(each.molecules) >= LEAST_NORMAL_DEPTH ? [[each.site, each]] : [])));
  const deep = own.filter(({ molecules }) => sum(molecules) >= settings.msi_min_depth);
  if (normal) {
    const paired = bySite(normal);
    return deep.flatMap(({ site, molecules }) => {
      const inherited = paired.get(site)?.molecules;
      if (!inherited) return [];
      return excessOf(molecules, shortestAllele(inherited, 0), inherited) >= LEAST_EXCESS
        ? 'unstable'
        : 'stable';
    });
  }
  const others = otherNormals.map(bySite);
  const misleads = ({ site }: RepeatLengths) => {
    const read = others.flatMap((each) => each.get(site) ?? []);
    const odd = read.filter((each) => stateAlone(each) !== 'stable').length;
    return odd >= Math.max(2, read.length / 3);
  };
  return deep.filter((site) => !misleads(site)).map(stateAlone);
}

export function measureInstability(input: InstabilityInput): Instability {
  const { own, normal, purity, settings } = input;
  const states = statesOf(input);
  const common = {
    biomarker_threshold: settings.msi_high,
    msi_sites: states.length,
    ...purityValues(purity),
  };
  const notAssessed = (why: BiomarkerNote): Instability => ({
    ...common,
    biomarker: 'not_assessed',
    biomarker_notes: why,
  });
  if (own.length < settings.msi_min_sites) return notAssessed('few_repeats');
  if (states.length < settings.msi_min_sites) return notAssessed('shallow');

  const count = (state: State) => states.filter((each) => each === state).length;
  // Inherited alleles are about as often longer than the reference as shorter, and a tumour's are only shorter.
  const surplus = Math.max(0, count('shorter') - count('longer'));
  const byChance = 2 * Math.sqrt(count('shorter') + count('longer'));
  const unstable = count('unstable') + (surplus > byChance ? surplus : 0);
  const percent = Number(((100 * unstable) / states.length).toFixed(1));

  const isHigh = percent >= settings.msi_high;
  const doubt = isHigh ? undefined : purityDoubt(purity, settings);
  if (doubt === 'low_purity') return notAssessed(doubt);
  const isNear = !isHigh && percent >= settings.msi_high / 2;
  const biomarker: Biomarker = isHigh ? 'msi_high' : isNear ? 'indeterminate' : 'msi_stable';
  return {
    ...common,
    biomarker,
    msi_percent: percent,
    msi_unstable: unstable,
    biomarker_notes: joinNotes([isNear && 'near_threshold', doubt, !normal && 'no_normal']),
  };
}
