import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyEdits, editOf, shiftLeft } from '../../../src/genomics/calling/edits.js';
import { groupIntoMutations } from '../../../src/genomics/calling/priors.js';
import { ambiguousSpan, repeatOf } from '../../../src/genomics/calling/repeats.js';
import { ReferenceSlice } from '../../../src/genomics/calling/sequence.js';
import { spell } from '../../../src/genomics/calling/spelling.js';

const bases = (letters: string, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...letters), maxLength });
const keys = (edits: { key: string }[]) => edits.map(({ key }) => key);

describe('spell', () => {
  it('gives ordered edits that rebuild the sequence', () => {
    const property = fc.property(bases('AAACGT', 40), bases('AAACGT', 40), (ref, alt) => {
      const reference = new ReferenceSlice(100, ref);
      const edits = spell(reference, reference, alt);
      expect(applyEdits(reference, reference, edits)).toBe(alt);
      expect(edits.filter((edit, at) => at > 0 && edit.start < edits[at - 1].end)).toEqual([]);
    });
    fc.assert(property, { numRuns: 500 });
  });

  it('gives a lone gap one spelling wherever it was written', () => {
    const property = fc.property(
      bases('AC', 30),
      fc.nat(30),
      bases('AC', 4),
      fc.nat(4),
      (ref, place, added, removed) => {
        const reference = new ReferenceSlice(0, `GT${ref}ACACTG`);
        const start = 2 + Math.min(place, ref.length);
        const edit = added ? editOf(start, start, added) : editOf(start, start + removed + 1, '');
        expect(spell(reference, reference, applyEdits(reference, reference, [edit]))).toEqual([
          shiftLeft(edit, reference),
        ]);
      },
    );
    fc.assert(property, { numRuns: 300 });
  });

  it('prefers slips of two neighbouring runs to three substitutions', () => {
    const reference = new ReferenceSlice(0, 'CATTTTTTTTTTTGATTTTTTTTTTTTTTGC');
    expect(keys(spell(reference, reference, 'CATTTTTTTTTTGATTTTTTTTTTTTTTTGC'))).toEqual(['2-3', '15-15T']);
  });

  it('keeps scattered SNVs apart rather than replacing all between them', () => {
    const ref = 'CAGCTGCGGAGGGTGTACTCCGTCCCCCAGCAGTGCCAGCTCACAG';
    const reference = new ReferenceSlice(0, ref);
    const snvs = [editOf(1, 2, 'G'), editOf(20, 21, 'G'), editOf(40, 41, 'C'), editOf(43, 44, 'T')];
    expect(spell(reference, reference, applyEdits(reference, reference, snvs))).toEqual(snvs);
    expect(groupIntoMutations(snvs, reference)).toHaveLength(4);
  });
});

describe('repeats', () => {
  const reference = new ReferenceSlice(0, 'GGTCACACACACACATTGCCTAGGT');
  it('finds the repeat that a gap lengthens, and the stretch that a read must cross', () => {
    expect(repeatOf(editOf(3, 3, 'CACA'), reference)).toEqual({ unit: 2, length: 12 });
    expect(repeatOf(editOf(3, 3, 'G'), reference)).toBeNull();
    expect(ambiguousSpan(editOf(3, 5, ''), reference)).toEqual({ start: 3, end: 15 });
  });
});
