// Tumour mutational burden: somatic mutations a megabase of coding sequence.
import type { Biomarker, BiomarkerNote, BiomarkerSettings, Purity } from '../../core/analysis/biomarkers.js';
import { purityValues } from '../../core/findings/biomarker.js';
import type { Burden } from '../../core/findings/burden.js';
import { canonicalContig, type AnnotatedCall } from '../../core/variants/variant.js';
import { countBases, IntervalIndex, type Interval } from '../intervals.js';
import { originOf } from './origin.js';
import { joinNotes, purityDoubt } from './purity.js';

/** In percent. From it, a clonal mutation is on about as many reads as an inherited allele. */
const CONFUSING_PURITY = 50;
/** Calls this near are one event, such as the two bases that ultraviolet light changes. */
const ONE_EVENT_BASES = 2;

export interface BurdenInput {
  /** Those that pass, in the genome's order, without known drivers: a panel is built around these. */
  calls: AnnotatedCall[];
  /** On canonical contigs: the panel's coding sequence, and the part that was read deeply enough. Null without genes. */
  territory: { coding: Interval[]; deep: Interval[] } | null;
  hasNormal: boolean;
  hasPopulation: boolean;
  purity: Purity | null;
  settings: BiomarkerSettings;
}

/** The 95% limits of a Poisson mean, by Byar's approximation. */
export function poissonLimits(count: number): [lower: number, upper: number] {
  const limit = (n: number, z: number) => n * (1 - 1 / (9 * n) + z / (3 * Math.sqrt(n))) ** 3;
  return [count > 0 ? limit(count, -1.96) : 0, limit(count + 1, 1.96)];
}

function countEvents(calls: AnnotatedCall[]): number {
  const followsClosely = (call: AnnotatedCall, before: AnnotatedCall | undefined) =>
    before?.chrom === call.chrom && call.pos - (before.pos + before.ref.length) < ONE_EVENT_BASES;
  return calls.filter((call, at) => !followsClosely(call, calls[at - 1])).length;
}

export function measureBurden(input: BurdenInput): Burden {
  const { territory, hasNormal, purity, settings } = input;
  const megabases = countBases(territory?.deep ?? []) / 1e6;
  const common = {
    biomarker_threshold: settings.tmb_high,
    tmb_megabases: Number(megabases.toPrecision(3)),
    ...purityValues(purity),
  };
  const notAssessed = (why: BiomarkerNote): Burden => ({
    ...common,
    biomarker: 'not_assessed',
    biomarker_notes: why,
  });
  if (!territory) return notAssessed('no_genes');
  if (countBases(territory.coding) / 1e6 < settings.tmb_min_megabases) return notAssessed('small_panel');
  if (megabases < settings.tmb_min_megabases) return notAssessed('shallow');

  const deep = new IntervalIndex(territory.deep);
  const eligible = input.calls.filter(({ chrom, pos, ref, alt, ab, func }) => {
    // A gap begins after its anchor base.
    const start = ref.length === alt.length ? pos - 1 : pos;
    return (
      deep.overlaps(canonicalContig(chrom), start, start + 1) &&
      (ab ?? 0) >= settings.tmb_min_ab &&
      (settings.tmb_counts_synonymous || !/synonymous|_retained/.test(func ?? ''))
    );
  });
  const countOf = (origin: string) => countEvents(eligible.filter((call) => originOf(call) === origin));
  if ((!hasNormal && !input.hasPopulation) || countOf('unknown') > 0)
    return notAssessed('no_germline_filter');

  const mutations = countOf('somatic');
  const unclear = countOf('unclear');
  const areInherited =
    purity !== null &&
    purity.percent < CONFUSING_PURITY &&
    (purity.source === 'stated' || mutations >= unclear);
  const most = mutations + (areInherited ? 0 : unclear);
  const perMegabase = (count: number) => Number((count / megabases).toFixed(1));
  const tmb = perMegabase(mutations);
  const tmb_lower = perMegabase(poissonLimits(mutations)[0]);
  const tmb_upper = perMegabase(poissonLimits(most)[1]);

  const isHigh = tmb >= settings.tmb_high;
  const doubt = isHigh ? undefined : purityDoubt(purity, settings);
  if (doubt === 'low_purity') return notAssessed(doubt);
  const mayBeHigh = !isHigh && perMegabase(most) >= settings.tmb_high;
  const biomarker: Biomarker = isHigh ? 'tmb_high' : mayBeHigh ? 'indeterminate' : 'tmb_low';
  const isNear = !mayBeHigh && tmb_lower < settings.tmb_high && tmb_upper >= settings.tmb_high;
  return {
    ...common,
    biomarker,
    tmb,
    tmb_lower,
    tmb_upper,
    tmb_mutations: mutations,
    biomarker_notes: joinNotes([
      mayBeHigh && 'maybe_germline',
      isNear && 'near_threshold',
      doubt,
      !hasNormal && 'no_normal',
    ]),
  };
}
