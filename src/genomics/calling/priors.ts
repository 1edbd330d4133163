import { isSnv, joinEdits, lengthChange, type Edit } from './edits.js';
import { repeatOf, slippagePhred } from './repeats.js';
import type { ReferenceSlice } from './sequence.js';

// How unexpected a change is in a person's genome, in phred units.

/** One base in a thousand differs, to one of three others. */
export const SNV_PHRED = 33;
/** Indels are about eight times rarer than SNVs, and a long one is rarer than a short one. */
const INDEL_PHRED = 42;
const INDEL_BASE_PHRED = 1;
const MAX_LENGTH_PHRED = 12;
/** What slips in PCR also slips in the germ line: long repeats differ in many people. */
const REPEAT_ADVANTAGE_PHRED = 6;
const COMMONEST_REPEAT_PHRED = 14;
/** A replacement is one event, each of whose new bases is one of four. */
const REPLACEMENT_PHRED = 50;
const NEW_BASE_PHRED = 6;
const MAX_JOINED_EDITS = 16;

function editPhred(edit: Edit, reference: ReferenceSlice): number {
  if (isSnv(edit)) return SNV_PHRED;
  const size = Math.abs(lengthChange(edit));
  const repeat = repeatOf(edit, reference);
  const plain = INDEL_PHRED + Math.min(MAX_LENGTH_PHRED, size * INDEL_BASE_PHRED);
  if (!repeat) return plain;
  const slip = Math.max(
    COMMONEST_REPEAT_PHRED,
    slippagePhred(repeat.unit, repeat.length) - REPEAT_ADVANTAGE_PHRED,
  );
  return Math.min(plain, slip + Math.min(MAX_LENGTH_PHRED, size / repeat.unit));
}

/** A replacement pays for each of its new bases, so in a comparison an insertion that copies nothing must too. */
function newBasesPhred({ start, end, bases }: Edit, reference: ReferenceSlice): number {
  const isNew = start === end && reference.text(start, start + bases.length) !== bases;
  return isNew ? (NEW_BASE_PHRED - INDEL_BASE_PHRED) * bases.length : 0;
}

/** Edits that are one mutation. */
export interface Mutation {
  edits: Edit[];
  phred: number;
}

/**
 * Parts a haplotype's edits into mutations in the likeliest way. An aligner writes a replacement of 15 bases as
 * a scatter of small edits around chance matches; as one event it is far less of a coincidence.
 */
export function groupIntoMutations(edits: readonly Edit[], reference: ReferenceSlice): Mutation[] {
  const best: { phred: number; mutations: Mutation[] }[] = [{ phred: 0, mutations: [] }];
  for (let to = 1; to <= edits.length; to++) {
    for (let from = to - 1; from >= Math.max(0, to - MAX_JOINED_EDITS); from--) {
      const group = edits.slice(from, to);
      const phred =
        group.length === 1
          ? editPhred(group[0]!, reference)
          : REPLACEMENT_PHRED + NEW_BASE_PHRED * joinEdits(reference, group).bases.length;
      const before = best[from]!;
      const total = before.phred + phred + (group.length === 1 ? newBasesPhred(group[0]!, reference) : 0);
      if (total < (best[to]?.phred ?? Infinity))
        best[to] = { phred: total, mutations: [...before.mutations, { edits: group, phred }] };
    }
  }
  return best.at(-1)!.mutations;
}
