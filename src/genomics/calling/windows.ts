import { groupBy } from '../../core/group-by.js';
import { assemble } from './assembly.js';
import { applyEdits, byPosition, isSnv, lengthChange, type Edit } from './edits.js';
import { placeholdersIn, snvsBesidePlaceholders } from './mitochondrion.js';
import type { Noise } from './noise.js';
import { snvOf, type Pileup } from './pileup.js';
import { rareEdits } from './rare-changes.js';
import type { SortedReads } from './reads.js';
import { ambiguousSpan } from './repeats.js';
import { BASE_RANKS, overlaps, type ReferenceSlice, type Span } from './sequence.js';
import { spell } from './spelling.js';
import { toPhred } from './statistics.js';

/** `diploid` expects whole copies; `mixture` any fractions, as in a tumour or among mitochondria. */
export type Model = 'diploid' | 'mixture';

/** What is worth weighing: single edits, and runs of them that were seen together. */
export type Proposal = readonly Edit[];

/** A stretch whose edits are judged together, because reads cannot be placed over one without the others. */
export interface Window extends Span {
  proposals: Proposal[];
}

/** Bases of plain reference on each side of a window, by which a read is held in place. */
export const FLANK = 20;
const MAX_WINDOW = 250;

/** Well under what could be called, so that nothing is lost before it is weighed. */
const MIN_SHARE: Record<Model, number> = { diploid: 0.07, mixture: 0.005 };
/** For what only an assembly or a displaced primer shows. Other changes of consensus reads go by their errors. */
const MIN_CONSENSUS_SHARE = 0.001;
const MIN_READS = 2;
const MIN_SNV_PHRED = 15;
const PHRED_PER_NAT = 10 / Math.LN10;
/** An aligner shows a gap this long in only some of the reads that have it. */
const LONG_GAP = 5;
const BREAK_SCATTER = 12;
const ASSEMBLY_REACH = 300;
/** So many reads of a change at the least share are among those that are assembled. */
const ASSEMBLED_AT_LEAST_SHARE = 10;
const MAX_ASSEMBLED_READS = 2000;
const MAX_ASSEMBLED_EDITS = 12;

const minReadsAt = (depth: number, share: number) => Math.max(MIN_READS, Math.ceil(share * depth));

export const minShareOf = (model: Model, noise: Noise): number =>
  noise.consensus ? MIN_CONSENSUS_SHARE : MIN_SHARE[model];

const longGapsIn = ({ gaps }: Pileup) =>
  [...gaps.values()].filter(({ edit }) => Math.abs(lengthChange(edit)) >= LONG_GAP);

/** One misread base gives a long gap in a repeat another spelling. The leftmost of the commonest stands for them all. */
function readsSharingLongGaps(pileup: Pileup): Map<Edit, number> {
  const gaps = longGapsIn(pileup).map((gap) => ({ ...gap, ...ambiguousSpan(gap.edit, pileup.reference) }));
  return new Map(
    [...groupBy(gaps, ({ edit }) => lengthChange(edit)).values()]
      .flatMap((ofOneLength) => cluster(ofOneLength, 1))
      .map(({ members }) => [
        members.toSorted((a, b) => b.reads - a.reads || byPosition(a.edit, b.edit))[0]!.edit,
        members.reduce((sum, { reads }) => sum + reads, 0),
      ]),
  );
}

function editsInPileup(pileup: Pileup, share: number, noise: Noise): Edit[] {
  const edits: Edit[] = [];
  for (const [key, { reads, qualitySum }] of pileup.mismatches) {
    if (reads < MIN_READS) continue;
    const position = pileup.reference.start + (key >> 2);
    const depth = pileup.depth(position);
    const kind = 4 * BASE_RANKS[pileup.reference.codes[key >> 2]!]! + (key & 3);
    const errorPhred = Math.min(qualitySum / reads, toPhred(noise.substitutionRates[kind]!));
    // Roughly the odds of these reads coming from a real allele at their own fraction, against error.
    const excess = reads - depth * noise.substitutionRates[kind]!;
    const phred = excess > 0 ? reads * (errorPhred - toPhred(reads / depth)) - PHRED_PER_NAT * excess : 0;
    if (reads >= minReadsAt(depth, share) && phred >= MIN_SNV_PHRED)
      edits.push(snvOf(position, 1 << (key & 3)));
  }
  const sharing = readsSharingLongGaps(pileup);
  for (const { edit, reads } of pileup.gaps.values())
    if ((sharing.get(edit) ?? reads) >= minReadsAt(pileup.depth(edit.start), share)) edits.push(edit);
  return edits;
}

/** Where enough reads are clipped, or have long gaps, within a few bases of each other. */
function breakPlaces(pileup: Pileup, share: number): Span[] {
  const signs = [
    ...Array.from(pileup.breaks, ([position, reads]) => ({ start: position, end: position + 1, reads })),
    ...longGapsIn(pileup).map(({ edit, reads }) => ({
      ...ambiguousSpan(edit, pileup.reference),
      reads: 2 * reads,
    })),
  ];
  return cluster(signs, BREAK_SCATTER)
    .filter(({ start, members }) => {
      const reads = members.reduce((sum, member) => sum + member.reads, 0);
      return reads >= minReadsAt(pileup.depth(start), share);
    })
    .map(({ start, end }) => ({ start, end }));
}

/** Groups spans that lie less than `gap` apart. A long chain is cut at its first clear space. */
function cluster<Member extends Span>(
  spans: readonly Member[],
  gap: number,
): (Span & { members: Member[] })[] {
  const clusters: (Span & { members: Member[] })[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = clusters.at(-1);
    if (last && span.start < last.end + (last.end - last.start > MAX_WINDOW ? 1 : gap)) {
      last.end = Math.max(last.end, span.end);
      last.members.push(span);
    } else clusters.push({ start: span.start, end: span.end, members: [span] });
  }
  return clusters;
}

export function groupIntoWindows(proposals: readonly Proposal[], reference: ReferenceSlice): Window[] {
  const spans = proposals.map((proposal) => {
    const parts = proposal.map((edit) => ambiguousSpan(edit, reference));
    const start = Math.min(...parts.map((part) => part.start));
    const end = Math.max(...parts.map((part) => part.end));
    return { start, end: Math.max(end, start + 1), proposal };
  });
  return cluster(spans, FLANK).map(({ start, end, members }) => ({
    start,
    end,
    proposals: members.map(({ proposal }) => proposal),
  }));
}

/** An aligner's gaps and runs of mismatches may be its best try at something else. A lone short one is not. */
function isTangled(edits: readonly Edit[]): boolean {
  const places = new Set(edits.map(({ start }) => start)).size;
  return places > (edits.every(isSnv) ? 2 : 1);
}

function assembleAt(place: Span, pileup: Pileup, reads: SortedReads, share: number): Proposal[] {
  const { reference } = pileup;
  const near = reference.around(place, FLANK);
  const all = reads.touching(near);
  const step = Math.ceil(all.length / Math.max(MAX_ASSEMBLED_READS, ASSEMBLED_AT_LEAST_SHARE / share));
  const chosen = all.filter((_, index) => index % step === 0);
  // Half the usual share: a word must be read whole and without error to count.
  const minReads = minReadsAt(pileup.depth(place.start) / step / 2, share);
  const isNear = (edit: Edit) => overlaps(reference.around(ambiguousSpan(edit, reference), 1), near);
  return assemble(reference, reference.around(place, ASSEMBLY_REACH), chosen, minReads, isNear).filter(
    (edits) =>
      (isTangled(edits) || !edits.every(isSnv)) && edits.length <= MAX_ASSEMBLED_EDITS && edits.some(isNear),
  );
}

/** Those of the changes that enough reads have, given once for each read. */
export function proposeShared(changes: readonly Edit[], pileup: Pileup, share: number): Proposal[] {
  const { reference } = pileup;
  const counts = new Map<string, { change: Edit; reads: number }>();
  for (const change of changes)
    counts.set(change.key, { change, reads: (counts.get(change.key)?.reads ?? 0) + 1 });
  return [...counts.values()].flatMap(({ change, reads }) => {
    // Half the usual share: a change must be read without error to count.
    if (reads < minReadsAt(pileup.depth(change.start) / 2, share)) return [];
    const span = reference.around(change, MAX_WINDOW);
    const edits = spell(reference, span, applyEdits(reference, span, [change]));
    return edits.length <= MAX_ASSEMBLED_EDITS ? [edits] : [];
  });
}

/** Everything that the reads suggest where `isWanted` says, from their alignments and from assembling them. */
export function proposeFromReads(
  pileup: Pileup,
  reads: SortedReads,
  { model, noise }: { model: Model; noise: Noise },
  isWanted: (span: Span) => boolean,
): Proposal[] {
  const { reference } = pileup;
  const share = minShareOf(model, noise);
  const shown = [...editsInPileup(pileup, MIN_SHARE[model], noise), ...rareEdits(pileup, noise)];
  const seen = [
    ...new Map(shown.map((edit) => [edit.key, edit])).values(),
    ...snvsBesidePlaceholders(reference),
  ]
    .sort(byPosition)
    .map((edit) => [edit]);
  const windows = groupIntoWindows(seen, reference).filter(isWanted);
  const tangles = windows.filter(({ proposals }) => isTangled(proposals.flat()));
  const unclear = [...breakPlaces(pileup, share), ...placeholdersIn(reference, reference)];
  const places = cluster([...tangles, ...unclear.filter(isWanted)], FLANK);
  return [
    ...windows.flatMap(({ proposals }) => proposals),
    ...places.flatMap((place) => assembleAt(place, pileup, reads, share)),
  ];
}
