import type { Impact } from '../../core/variants/columns.js';
import { nameEdit } from '../hgvs/nucleotide.js';
import { codingChange, type MrnaEdit } from './coding.js';
import type { Effect } from './effect.js';
import { bySeverity, TERM_IMPACTS } from './terms.js';

/** A substitution in a coding sequence, with the haplotype that it lies on. */
export interface CodonHit {
  effect: Effect;
  edit: MrnaEdit;
  /** Indexes of the first codon and of the one after the last. */
  firstCodon: number;
  endCodon: number;
  /** The 1-based place on the genome past which no other change can share a codon with this one. */
  lastPos: number;
  /** Null for a change that is on every haplotype. */
  phase: string | null;
}

export interface CombinedChange {
  cdna: string;
  protein: string;
  func: string;
  impact: Impact;
}

export function codonHit(effect: Effect, phase: string | null): CodonHit | undefined {
  const { mrnaEdit: edit, placed } = effect;
  if (!edit || edit.inserted.length !== edit.end - edit.start) return undefined;
  const { frameStart } = placed.translation;
  const firstCodon = Math.floor((edit.start - frameStart) / 3);
  const endCodon = Math.ceil((edit.end - frameStart) / 3);
  // A codon may be split by an intron.
  const lastPos =
    placed.transcript.strand === 1
      ? placed.positionAt(frameStart + endCodon * 3 - 1) + 1
      : -placed.positionAt(frameStart + firstCodon * 3);
  return { effect, edit, firstCodon, endCodon, lastPos, phase };
}

/** Whether `other` is certain to be in a codon of `hit`, on the haplotype of at least one of them. */
export function sharesCodon(hit: CodonHit, other: CodonHit): boolean {
  return (
    hit.effect.placed.transcript === other.effect.placed.transcript &&
    hit.firstCodon < other.endCodon &&
    other.firstCodon < hit.endCodon &&
    (hit.edit.end <= other.edit.start || other.edit.end <= hit.edit.start) &&
    (hit.phase === null || other.phase === null || hit.phase === other.phase)
  );
}

/** Several changes to one codon as the one change that the ribosome meets. */
export function combineHits(hits: CodonHit[]): CombinedChange {
  const { placed } = hits[0]!.effect;
  const { translation } = placed;
  const edits = hits.map(({ edit }) => edit).sort((a, b) => a.start - b.start);
  const start = edits[0]!.start;
  const end = edits.at(-1)!.end;
  const inserted = edits
    .map((edit, index) => translation.mrna.slice(edits[index - 1]?.end ?? start, edit.start) + edit.inserted)
    .join('');
  const name = (edit: MrnaEdit) =>
    nameEdit(
      { ...edit, deleted: translation.mrna.slice(edit.start, edit.end) },
      () => '',
      (offset) => placed.label(placed.positionAt(offset)),
    );
  // A delins across an intron would say that the intron is lost.
  const isSplit = placed.positionAt(end - 1) - placed.positionAt(start) !== end - 1 - start;
  const { terms, protein } = codingChange(translation, { start, end, inserted });
  const sorted = bySeverity(terms);
  return {
    cdna: isSplit ? `c.[${edits.map(name).join(';')}]` : `c.${name({ start, end, inserted })}`,
    protein,
    func: sorted.join('&'),
    impact: TERM_IMPACTS[sorted[0]!],
  };
}
