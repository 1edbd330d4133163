// The PVS1 tree's branch for the first and last two bases of an intron, and PS1 for splicing (Walker et al. 2023).
import type { Effect } from '../consequences/effect.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import { STOP, translateCodons } from '../hgvs/genetic-code.js';
import { SPLICEAI } from './predictor-rules.js';
import { namesOf } from './residue-rules.js';
import { met, notAssessed, notMet, type Evidence, type Suggestion, type Suggestions } from './suggestion.js';
import { cutShort, decaysAt, losesCriticalPart, withoutDecay } from './truncation.js';

/** The tree looks for another site this near the broken one. */
const CRYPTIC_REACH_BASES = 20;
/** A donor that fits the consensus at all of the intron's first five bases, after a G. */
const STRONG_DONOR = /^GGT[AG]AG/;
/** An exon that starts so has a second acceptor, which shares the first one's branch point and pyrimidines. */
const TANDEM_ACCEPTOR = /^[CT]AG/;

const isSpliceSite = ({ term }: Pick<Effect, 'term'>) => /^splice_(donor|acceptor)_variant$/.test(term);

/** The index of the exon whose donor or acceptor is nearest to a 1-based position on the genome. */
function exonBeside(placed: PlacedTranscript, isDonor: boolean, pos: number): number {
  const distances = placed.exons.map(({ start, end }) =>
    Math.abs((isDonor ? end : start) - pos * placed.transcript.strand),
  );
  return distances.indexOf(Math.min(...distances));
}

/** How many bases from the broken site another lies that keeps the frame and brings no stop. */
function rescueOf(placed: PlacedTranscript, index: number, isDonor: boolean): number | undefined {
  const { start, end, offset } = placed.exons[index]!;
  if (!isDonor) return TANDEM_ACCEPTOR.test(placed.read(start, start + 3)) ? 3 : undefined;
  const { mrna, frameStart, code } = placed.translation;
  const junction = offset + end - start;
  for (let bases = 3; bases <= CRYPTIC_REACH_BASES; bases += 3) {
    if (STRONG_DONOR.test(placed.read(end - bases - 1, end - bases + 5)) && bases >= 6) return bases;
    if (!STRONG_DONOR.test(placed.read(end + bases - 1, end + bases + 5))) continue;
    const longer =
      mrna.slice(frameStart, junction) + placed.read(end, end + bases) + mrna.slice(junction, junction + 2);
    if (!translateCodons(longer, code).includes(STOP)) return bases;
  }
  return undefined;
}

/** The exon beside the broken site is taken to be skipped, unless a site nearby can stand in. */
export function splicing(evidence: Evidence, effect: Effect): Suggestion {
  const { allele, row } = evidence.target;
  const { placed } = effect;
  const isDonor = effect.term === 'splice_donor_variant';
  const index = exonBeside(placed, isDonor, allele.pos);
  const exon = placed.exons[index]!;
  const cds = placed.cds!;
  const from = Math.max(exon.offset, cds.start);
  const to = Math.min(exon.offset + exon.end - exon.start, cds.end);
  if (from >= to) return notMet('noncodingExon');
  // A GC donor may still work, and so may a site that an insertion or a deletion makes anew.
  if (row.spliceai !== null && row.spliceai <= SPLICEAI.BP4)
    return notAssessed('siteIntact', { score: row.spliceai });

  const { mrna, code, protein } = placed.translation;
  const first = Math.floor((from - cds.start) / 3) + 1;
  const last = Math.ceil((to - cds.start) / 3);
  const rescue = from === exon.offset || isDonor ? rescueOf(placed, index, isDonor) : undefined;
  if (rescue) {
    const residue = isDonor ? last : first;
    return met(
      'crypticSite',
      { bases: rescue },
      losesCriticalPart(evidence, residue, residue) ? 'strong' : 'moderate',
    );
  }
  if (from === cds.start && decaysAt(placed, to)) return met('skipStart');
  if (to === cds.end) return cutShort(evidence, effect, first);

  const skipped = translateCodons(mrna.slice(cds.start, from) + mrna.slice(to), code);
  const stop = skipped.indexOf(STOP);
  // Where the new stop lies in the whole transcript.
  const stopOffset = stop < 0 ? Infinity : cds.start + 3 * stop + (to - from);
  if ((to - from) % 3 !== 0 || stop < protein.length - 1 - (to - from) / 3)
    return decaysAt(placed, stopOffset)
      ? met('skipShifts')
      : cutShort(evidence, effect, first, stop < 0 ? Infinity : stop + 1);
  // An exon that is skipped in frame takes its truncating variants with it, so only missense ones show that it matters.
  const proving = (evidence.neighbours ?? []).filter(
    ({ isPathogenic, term, residue }) =>
      isPathogenic && term === 'missense_variant' && residue !== null && residue >= first && residue <= last,
  );
  const isCritical = losesCriticalPart(evidence, first, last);
  const inFrame = withoutDecay((to - from) / 3, effect, proving.length, isCritical);
  return { ...inFrame, strength: (isCritical && evidence.rules?.PVS1?.critical_exon) || inFrame.strength };
}

/** Another pathogenic variant of the same site shows that losing it does harm. That adds little to a full PVS1. */
export function likeKnownSplicing({ target, neighbours }: Evidence, PVS1: Suggestion): Suggestions {
  const [effect] = target.effects;
  if (!effect || !isSpliceSite(effect) || effect.taken || PVS1.state !== 'met') return {};
  if (!neighbours) return { PS1: notAssessed('noClinvar') };
  const siteOf = (pos: number) => exonBeside(effect.placed, effect.term === 'splice_donor_variant', pos);
  const here = neighbours.filter(
    (other) =>
      other.isPathogenic &&
      other.isCertain &&
      other.term === effect.term &&
      siteOf(other.pos) === siteOf(target.allele.pos),
  );
  const isFull = (PVS1.strength ?? 'very_strong') === 'very_strong';
  return {
    PS1:
      here.length > 0
        ? met('sameSite', { names: namesOf(here) }, isFull ? 'supporting' : 'strong')
        : notMet('noSameSite'),
  };
}
