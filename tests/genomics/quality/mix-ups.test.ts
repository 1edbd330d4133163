import { expect, it } from 'vitest';
import { findMixUps } from '../../../src/genomics/quality/mix-ups.js';

/** Each sample is `name patient person`: whose it is said to be (`-` for nobody's), and whose DNA it holds. */
function findings(...described) {
  const samples = described.map((text) => {
    const [name, patient, person, declaredSex = 'unknown', inferredSex = 'unknown'] = text.split(' ');
    return { name, patient: patient === '-' ? null : patient, person, run: null, declaredSex, inferredSex };
  });
  const compared = samples.flatMap((sample, index) =>
    samples.slice(index + 1).map((other) => ({
      sample,
      other,
      pair: { relation: sample.person === other.person ? 'same' : 'unrelated' },
    })),
  );
  return findMixUps(samples, compared).map(({ kind, sample, other }) =>
    `${kind} ${sample.name} ${other?.name ?? ''}`.trim(),
  );
}

it("finds nothing in one patient's two samples", () =>
  expect(findings('a 1 x', 'b 1 x', 'c 2 y')).toEqual([]));

it('finds one person under two names', () => expect(findings('a - x', 'b - x')).toEqual(['duplicate a b']));

it("finds a sample that holds another patient's DNA", () =>
  expect(findings('other 2 y', 'blood 1 x', 'tumour 1 y')).toEqual([
    'swapped tumour other',
    'mismatch blood tumour',
  ]));

it('pairs two samples by their sexes only when nothing else explains it', () => {
  expect(findings('a - x male female', 'b - y female male', 'c - z male male')).toEqual(['swapped a b']);
  expect(findings('a - x male female', 'b - y male female')).toEqual(['sex a', 'sex b']);
});
