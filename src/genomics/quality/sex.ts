import type { MutationType, Sex } from '../../core/analysis/kinds.js';
import type { Qc } from '../../core/analysis/qc.js';
import type { Call } from '../../core/variants/variant.js';
import { isPassing, isSnv } from './call-stats.js';

export type SexEvidence = Omit<Qc['sex'], 'declared'>;
export type DepthRatios = Pick<SexEvidence, 'x_depth_ratio' | 'y_depth_ratio'>;

/** somalier's limits: more than 10 sites; heterozygous over homozygous; twice Y's depth over the autosomes'. */
const MIN_X_SITES = 11;
const MALE_HET_RATIO = 0.05;
const FEMALE_HET_RATIO = 0.4;
const Y_PRESENT_RATIO = 0.2;
const Y_ABSENT_RATIO = 0.05;
const ONE_X_RATIO = 0.75;
const MIN_SITE_DEPTH = 7;
/** SNVs within this many bases are mostly inherited together, and so count as one piece of evidence. */
export const LOCUS_BASES = 100_000;
const MIN_MALE_LOCI = 8;

/** By the reads and not by the genotype, which follows the declared sex. A file without depths has only the latter. */
function looksHeterozygous({ ab, hz }: Call): boolean | undefined {
  if (ab === null) return hz === null ? undefined : hz === 'het';
  if (ab >= 0.9) return false;
  return ab >= 0.25 && ab <= 0.75 ? true : undefined;
}

/** A call that only the declared sex speaks against is evidence on that very point. */
const isSound = (call: Call) => isPassing(call) || call.filter === 'ploidy_conflict';

/** `xCalls` lie on X outside the pseudoautosomal regions. Evidence that is thin or at odds gives `unknown`. */
export function judgeSex(
  xCalls: readonly Call[],
  depths: DepthRatios,
  type: MutationType,
): SexEvidence & { sex: Sex } {
  const snvs = xCalls.filter(
    (call) => isSnv(call) && isSound(call) && (call.read_depth ?? Infinity) >= MIN_SITE_DEPTH,
  );
  const het = snvs.filter((call) => looksHeterozygous(call) === true).length;
  const homozygous = snvs.filter((call) => looksHeterozygous(call) === false);
  const hom = homozygous.length;
  const loci = new Set(homozygous.map(({ pos }) => Math.floor(pos / LOCUS_BASES))).size;
  const { x_depth_ratio: x, y_depth_ratio: y } = depths;

  const hasSites = het + hom >= MIN_X_SITES;
  const hasTwoX = hasSites && het > FEMALE_HET_RATIO * hom;
  // A woman is often homozygous across a gene or two, so that alone does not make one X.
  const hasOneX =
    hasSites && het < MALE_HET_RATIO * hom && (loci >= MIN_MALE_LOCI || (x !== null && x < ONE_X_RATIO));
  // Tumours often lose an X or the Y, so in them only what is present counts.
  const trustsAbsence = type === 'germ';
  const isMale = (y !== null && y > Y_PRESENT_RATIO) || (trustsAbsence && hasOneX);
  const isFemale = hasTwoX || (trustsAbsence && y !== null && y < Y_ABSENT_RATIO);
  const sex = isMale === isFemale ? 'unknown' : isMale ? 'male' : 'female';
  return { sex, x_het: het, x_hom: hom, ...depths };
}
