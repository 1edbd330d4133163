// What consensus reads allow under the fraction that plain reads do.
import { gradeOf, GRADES } from '../umi/evidence.js';
import { exceedsErrors, FALSE_CALL_CHANCE, fewestBeyondErrors, SUSPECT_CHANCE } from './consensus-errors.js';
import { isSnv, lengthChange, type Edit } from './edits.js';
import type { ByGrade } from './graded-pileup.js';
import { librarySlippagePhred, type Noise } from './noise.js';
import { snvOf, type Pileup } from './pileup.js';
import type { Read } from './reads.js';
import { EXTENSION_PHRED } from './realign.js';
import { PLAIN_GAP_PHRED, repeatOf } from './repeats.js';
import type { ReferenceSlice } from './sequence.js';
import { fromPhred } from './statistics.js';
import type { Support, Witnesses } from './support.js';

/** A change of several bases outside a repeat is no polymerase's slip. It is as rare as any error of a duplex. */
const COMPLEX_ERROR_RATE = 1e-6;

/** The same for every grade: a gap's own evidence is not in the qualities. */
function gapRate(edit: Edit, reference: ReferenceSlice, noise: Noise): number {
  const size = Math.abs(lengthChange(edit));
  const repeat = repeatOf(edit, reference);
  if (!repeat)
    return size === 1 && edit.bases.length + edit.end - edit.start === 1
      ? fromPhred(PLAIN_GAP_PHRED)
      : COMPLEX_ERROR_RATE;
  const phred = librarySlippagePhred(noise, repeat.unit, repeat.length);
  return Math.max(COMPLEX_ERROR_RATE, fromPhred(phred + EXTENSION_PHRED * (size / repeat.unit - 1)));
}

/** The SNVs and gaps in the alignments that the errors of consensus reads would seldom give. */
export function rareEdits(pileup: Pileup, noise: Noise): Edit[] {
  const { reference, gaps } = pileup;
  const errors = noise.consensus;
  const graded = errors?.pileups.find((each) => each.reference === reference);
  if (!errors || !graded) return [];
  const edits: Edit[] = [];
  for (const [key, carriers] of graded.mismatches) {
    const position = reference.start + (key >> 2);
    const rates = errors.ratesAt(reference, position, key & 3)!;
    if (exceedsErrors(carriers, graded.depthsAt(position), rates, SUSPECT_CHANCE))
      edits.push(snvOf(position, 1 << (key & 3)));
  }
  for (const { edit, reads } of gaps.values()) {
    const expected = pileup.depth(edit.start) * gapRate(edit, reference, noise);
    // Two reads may be one molecule.
    if (reads > fewestBeyondErrors(expected, SUSPECT_CHANCE)) edits.push(edit);
  }
  return edits;
}

/** How well a molecule's base at a position is confirmed: a place in `GRADES`. */
export function gradeAt(mates: readonly Read[], position: number): number {
  const qualities = mates.map((read) => {
    const offset = read.offsetAt(position);
    return offset < 0 ? 0 : read.quality(offset);
  });
  return gradeOf(Math.max(...qualities));
}

function countByGrade(witnesses: Witnesses, position: number): ByGrade {
  const counts = GRADES.map(() => 0);
  for (const mates of witnesses) counts[gradeAt(mates, position)]!++;
  return counts;
}

/** Whether more molecules carry the change than the errors of consensus reads could give. Never for plain reads. */
export function isBeyondErrors(
  edit: Edit,
  { carriers, others }: Support,
  reference: ReferenceSlice,
  noise: Noise,
): boolean {
  if (!noise.consensus) return false;
  const all = [...carriers, ...others];
  const rates = isSnv(edit) && noise.consensus.ratesAt(reference, edit.start, 'ACGT'.indexOf(edit.bases));
  if (!rates)
    return (
      carriers.length >= fewestBeyondErrors(all.length * gapRate(edit, reference, noise), FALSE_CALL_CHANCE)
    );
  return exceedsErrors(
    countByGrade(carriers, edit.start),
    countByGrade(all, edit.start),
    rates,
    FALSE_CALL_CHANCE,
  );
}
