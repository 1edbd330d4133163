// A coarse look at the sequence, for where SpliceAI is not loaded. It sees no enhancer or silencer.
import type { Effect } from '../consequences/effect.js';

/** From three bases before the cut to six after it. */
const DONOR = ['AC', 'A', 'G', 'G', 'T', 'AG', 'A', 'G', 'T'];
/** Weak natural donors fit no better. */
const LEAST_DONOR_FIT = 6;
const TRACT = { bases: 12, pyrimidines: 7 };
const FLANK_BASES = TRACT.bases + 2;

function donorFit(bases: string, at: number): number {
  if (bases.slice(at + 3, at + 5) !== 'GT') return 0;
  const fit = DONOR.filter((allowed, offset) => allowed.includes(bases[at + offset] ?? 'N')).length;
  return fit >= LEAST_DONOR_FIT ? fit : 0;
}

function acceptorFit(bases: string, at: number): number {
  if (bases.slice(at + TRACT.bases, at + TRACT.bases + 2) !== 'AG') return 0;
  const fit = bases.slice(at, at + TRACT.bases).replace(/[^CT]/g, '').length;
  return fit >= TRACT.pyrimidines ? fit : 0;
}

/** Whether a change in an exon makes, or improves, something like a donor or an acceptor. True where that cannot be told. */
export function mayMakeSpliceSite({ placed, mrnaEdit }: Effect): boolean {
  if (!mrnaEdit) return true;
  const { mrna } = placed.translation;
  const { start, end, inserted } = mrnaEdit;
  const around = (middle: string) =>
    mrna.slice(Math.max(0, start - FLANK_BASES), start) + middle + mrna.slice(end, end + FLANK_BASES);
  const total = (bases: string, fit: typeof donorFit) =>
    [...bases].reduce((sum, _, at) => sum + fit(bases, at), 0);
  return [donorFit, acceptorFit].some(
    (fit) => total(around(inserted), fit) > total(around(mrna.slice(start, end)), fit),
  );
}
