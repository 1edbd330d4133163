import type { Translation } from '../genes/placed-transcript.js';
import { STOP, translateCodons, UNKNOWN_RESIDUE } from '../hgvs/genetic-code.js';
import { nameNewEnding, nameReplacement, nameSilent, type ProteinPair } from '../hgvs/protein.js';
import type { Term } from './terms.js';

/** A change to the spliced transcript, by offsets; `end` is excluded. */
export interface MrnaEdit {
  start: number;
  end: number;
  inserted: string;
}

export interface CodingChange {
  terms: Term[];
  protein: string;
}

export const UNKNOWN_CHANGE: CodingChange = { terms: ['coding_sequence_variant'], protein: 'p.?' };

const growthOf = ({ start, end, inserted }: MrnaEdit) => inserted.length - (end - start);

/** Undefined if translation still starts where it did, so that the rest of the edit decides. */
function startCodonChange({ mrna, frameStart, code }: Translation, edit: MrnaEdit): CodingChange | undefined {
  const edited = mrna.slice(0, edit.start) + edit.inserted + mrna.slice(edit.end);
  const codon = mrna.slice(frameStart, frameStart + 3);
  const growth = growthOf(edit);
  const movedTo = frameStart + growth;
  if (growth !== 0 && edit.end <= frameStart + 3 && movedTo >= 0 && edited.startsWith(codon, movedTo))
    return { terms: ['start_retained_variant'], protein: 'p.Met1=' };
  const found = edited.slice(frameStart, frameStart + 3);
  const isInPlace = growth === 0 || edit.start >= frameStart;
  if (isInPlace && (found === codon || code.starts.includes(found))) return undefined;
  return { terms: ['start_lost'], protein: 'p.Met1?' };
}

/** Keeps what the codon table does not know: Met at a start that is not ATG, and selenocysteine. */
function keepSpecialResidues(
  translation: Translation,
  firstCodon: number,
  bases: string,
  residues: string,
): string {
  const { mrna, frameStart, protein, hasStart } = translation;
  const opened = firstCodon === 0 && hasStart && residues !== '' ? `M${residues.slice(1)}` : residues;
  return opened.replace(/\*/g, (stop, index: number) => {
    const isUnchanged = mrna.startsWith(
      bases.slice(index * 3, index * 3 + 3),
      frameStart + (firstCodon + index) * 3,
    );
    return protein[firstCodon + index] === 'U' && isUnchanged ? 'U' : stop;
  });
}

function sharedStart(a: string, b: string, from: number): number {
  let at = from;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** The frame holds. `uncut` is the new protein read on past any new stop, to its old end. */
function inFrameChange(pair: ProteinPair, uncut: string, edit: MrnaEdit): CodingChange {
  const { before, after, first } = pair;
  let end = before.length;
  let newEnd = uncut.length;
  while (end > first && newEnd > first && before[end - 1] === uncut[newEnd - 1]) {
    end--;
    newEnd--;
  }
  const terms: Term[] = after.length < uncut.length ? ['stop_gained'] : [];
  const growth = growthOf(edit);
  if (growth === 0 && terms.length === 0) terms.push('missense_variant');
  // Residues that are only added make an insertion; with others changed too, it is neither that nor a deletion.
  if (growth > 0) terms.push(end === first ? 'inframe_insertion' : 'protein_altering_variant');
  if (growth < 0)
    terms.push(edit.inserted === '' || newEnd === first ? 'inframe_deletion' : 'protein_altering_variant');
  return { terms, protein: nameReplacement(pair, end, after.slice(first, newEnd)) };
}

/** What an edit that touches the CDS does to the protein, found by translating the edited transcript. */
export function codingChange(translation: Translation, edit: MrnaEdit): CodingChange {
  const { mrna, code, frameStart, protein: before, firstResidue, hasStart, hasStop } = translation;
  const touchesStart = edit.start < frameStart + (hasStart ? 3 : 0);
  if (touchesStart) {
    const change = hasStart ? startCodonChange(translation, edit) : UNKNOWN_CHANGE;
    if (change) return change;
  }
  const codingEnd = frameStart + before.length * 3;
  const stopStart = hasStop ? codingEnd - 3 : codingEnd;
  if (edit.start >= codingEnd || (!hasStop && edit.end > codingEnd)) return UNKNOWN_CHANGE;

  const growth = growthOf(edit);
  const start = Math.max(edit.start, frameStart);
  const firstCodon = Math.floor((start - frameStart) / 3);
  const endCodon = Math.min(Math.ceil((edit.end - frameStart) / 3), before.length);
  const opening = mrna.slice(frameStart + firstCodon * 3, start) + edit.inserted.slice(start - edit.start);
  const isInFrame = growth === 0 || (growth % 3 === 0 && edit.end <= codingEnd);
  const newLength = before.length + growth / 3;

  // In frame, only the touched codons need translating.
  const bases = opening + mrna.slice(edit.end, isInFrame ? frameStart + endCodon * 3 : undefined);
  const read = translateCodons(bases, code, { untilStop: !isInFrame && !before.includes('U') });
  const changed = keepSpecialResidues(translation, firstCodon, bases, read);
  let uncut = before.slice(0, firstCodon) + changed;
  if (isInFrame) uncut = (uncut + before.slice(endCodon)).slice(0, newLength);
  const hasLostStop = isInFrame && hasStop && !uncut.includes(STOP);
  if (hasLostStop)
    uncut += translateCodons((opening + mrna.slice(edit.end)).slice((newLength - firstCodon) * 3), code, {
      untilStop: true,
    });
  const after = uncut.slice(0, uncut.indexOf(STOP) + 1 || undefined);

  const first = after === before ? before.length : sharedStart(before, after, firstCodon);
  const pair: ProteinPair = { before, after, first, firstResidue };
  const touchesStop = hasStop && edit.end > stopStart;
  const touched = before.slice(firstCodon, endCodon) + changed.slice(0, Math.ceil(opening.length / 3));
  if (growth === 0 && touched.includes(UNKNOWN_RESIDUE)) return UNKNOWN_CHANGE;

  if (after === before) {
    const isAtStop = touchesStop || growth !== 0;
    const isAtStart = touchesStart && endCodon === 1;
    const term = isAtStop
      ? 'stop_retained_variant'
      : isAtStart
        ? 'start_retained_variant'
        : 'synonymous_variant';
    return { terms: [term], protein: nameSilent(pair, firstCodon, endCodon) };
  }
  if (isInFrame && !hasLostStop) return inFrameChange(pair, uncut, edit);
  if (isInFrame && before[first] !== STOP) {
    const protein = after.endsWith(STOP) ? nameReplacement(pair, before.length, after.slice(first)) : 'p.?';
    return { terms: ['stop_lost'], protein };
  }

  const terms: Term[] = [];
  if (!isInFrame && edit.start < stopStart && edit.end <= codingEnd) terms.push('frameshift_variant');
  const stopsAtOnce = after[first] === STOP || after.length <= firstCodon + Math.ceil(opening.length / 3);
  if (after.endsWith(STOP) && after.length < before.length && stopsAtOnce) terms.push('stop_gained');
  else if (touchesStop || before[first] === STOP) terms.push('stop_lost');
  return { terms, protein: nameNewEnding(pair) };
}
