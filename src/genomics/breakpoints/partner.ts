// Where in the genome the clipped bases come from. Only places that the reads point to are searched, so no index is needed.
import type { Read } from '../calling/reads.js';
import type { Genome } from '../genome.js';
import { mergeIntervals, type Interval } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import { extended, type Breakend } from './breakend.js';
import type { ClipCluster } from './clips.js';
import { mateOf } from './pairs.js';
import { isSimpleRepeat } from './words.js';

export interface Partner {
  end: Breakend;
  /** Clipped bases before those that match. */
  inserted: number;
  /** Another place fits as well, or nothing says that none does. */
  isAmbiguous: boolean;
}

interface Match {
  end: Breakend;
  inserted: number;
  score: number;
  isTrusted: boolean;
}

/** A place to search. It is trusted if it is the cluster's own surroundings, or was aligned to with confidence. */
type Place = Interval & { isTrusted: boolean; isNearby?: boolean };

export const WELL_MAPPED = 20;
const NEARBY_BASES = 2000;
const MATE_REACH = 700;
const MAX_PLACES = 8;
const SEED_BASES = 14;
const SEED_STEP = 4;
const MISMATCH_COST = 4;
const MAX_SCORE_DROP = 12;
/** A shorter match must take in the rest of the clipped bases. A longer one may end at the event's next junction. */
const MIN_SCORE = { toTheEnd: 18, partial: 30 };
/** Matches that begin this close together compete by their scores. Otherwise the first is the junction's. */
const SAME_START_BASES = 12;
const CLEAR_SCORE_LEAD = 5;
const MIN_MATES_TRUSTED = 3;

/** The other parts of a split read, from its SA tag. */
function otherParts(read: Read): Place[] {
  return (read.textTag('SA') ?? '').split(';').flatMap((part) => {
    const [chrom, pos, , , mappingQuality] = part.split(',');
    if (!chrom || !Number.isInteger(Number(pos))) return [];
    const start = Number(pos) - read.length;
    return { chrom, start, end: start + 3 * read.length, isTrusted: Number(mappingQuality) >= WELL_MAPPED };
  });
}

function placesToSearch(
  { end, carriers }: ClipCluster,
  discordant: readonly Read[],
  genome: Genome,
): Place[] {
  const parts = carriers.flatMap(otherParts).filter(({ chrom }) => genome.contig(chrom));
  const mates = discordant
    .flatMap((read) => mateOf(read, genome) ?? [])
    .map(({ chrom, position }) => ({ chrom, start: position - MATE_REACH, end: position + MATE_REACH }));
  const pointed = mergeIntervals([...parts, ...mates]).map((place) => {
    const isInside = ({ chrom, start }: Interval) =>
      chrom === place.chrom && start >= place.start && start < place.end;
    const partsHere = parts.filter(isInside);
    const matesHere = mates.filter(isInside).length;
    // Mates that fit many places are dealt out among them at random.
    const areMatesAgreed = matesHere >= MIN_MATES_TRUSTED && 3 * matesHere >= 2 * mates.length;
    return {
      ...place,
      votes: partsHere.length + matesHere,
      isTrusted: areMatesAgreed || partsHere.some(({ isTrusted }) => isTrusted),
    };
  });
  const nearby = { chrom: end.chrom, start: end.position - NEARBY_BASES, end: end.position + NEARBY_BASES };
  return [
    { ...nearby, isTrusted: true, isNearby: true },
    ...pointed.sort((a, b) => b.votes - a.votes).slice(0, MAX_PLACES),
  ];
}

/** How far a match without gaps goes from `from` in one direction, and what that adds to its score. */
function extend(bases: string, text: string, shift: number, from: number, step: 1 | -1) {
  const best = { length: 0, score: 0 };
  let score = 0;
  for (let at = from; at >= 0 && at < bases.length && score > best.score - MAX_SCORE_DROP; at += step) {
    if (bases[at] !== 'N') score += bases[at] === text[at + shift] ? 1 : -MISMATCH_COST;
    if (score <= best.score) continue;
    best.score = score;
    best.length = Math.abs(at - from) + 1;
  }
  return best;
}

function matchesIn(bases: string, place: Place, genome: Genome): Match[] {
  const { chrom, isTrusted, isNearby } = place;
  const start = Math.max(0, place.start);
  const forward = genome.bases(chrom, start, place.end);
  const strands = [
    { text: forward, origin: { chrom, position: start, keeps: 'right' } },
    { text: reverseComplement(forward), origin: { chrom, position: start + forward.length, keeps: 'left' } },
  ] as const;
  const matches: Match[] = [];
  for (const { text, origin } of strands) {
    const shifts = new Set<number>();
    for (let at = 0; at + SEED_BASES <= bases.length; at += SEED_STEP) {
      const seed = bases.slice(at, at + SEED_BASES);
      for (let found = text.indexOf(seed); found >= 0; found = text.indexOf(seed, found + 1)) {
        const shift = found - at;
        if (shifts.has(shift)) continue;
        shifts.add(shift);
        const before = extend(bases, text, shift, at - 1, -1);
        const after = extend(bases, text, shift, at, 1);
        const score = before.score + after.score;
        const isToTheEnd = at + after.length > bases.length - SEED_STEP;
        if (score < (isToTheEnd ? MIN_SCORE.toTheEnd : MIN_SCORE.partial)) continue;
        const inserted = at - before.length;
        // A poly-A tail, or any simple repeat, is in too many places to point to one far away.
        if (!isNearby && isSimpleRepeat(bases.slice(inserted, at + after.length))) continue;
        matches.push({ end: extended(origin, -(inserted + shift)), inserted, score, isTrusted });
      }
    }
  }
  return matches;
}

/** `discordant` are the reads before the breakend whose mates lie elsewhere. Null if the bases are nowhere. */
export function findPartner(
  cluster: ClipCluster,
  discordant: readonly Read[],
  genome: Genome,
): Partner | null {
  const matches = placesToSearch(cluster, discordant, genome).flatMap((place) =>
    matchesIn(cluster.bases, place, genome),
  );
  const earliest = matches.reduce((least, { inserted }) => Math.min(least, inserted), Infinity);
  const [best, ...rest] = matches
    .filter(({ inserted }) => inserted <= earliest + SAME_START_BASES)
    .sort((a, b) => b.score - a.score || Number(b.isTrusted) - Number(a.isTrusted));
  if (!best) return null;
  const isRival = ({ end, score }: Match) =>
    score > best.score - CLEAR_SCORE_LEAD &&
    (end.chrom !== best.end.chrom || end.position !== best.end.position);
  return { end: best.end, inserted: best.inserted, isAmbiguous: !best.isTrusted || rest.some(isRival) };
}
