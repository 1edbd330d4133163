import { describe, expect, it } from 'vitest';
import { layOutPedigree } from '../../src/core/format/pedigree-layout.js';
import { drawPedigree } from '../../src/core/format/pedigree-text.js';
import { translator } from '../../src/core/i18n/translate.js';
import { rolesTo } from '../../src/genomics/inheritance/roles.js';

/** Each is `id sex father mother`, with `!` after the sex of an affected one. The first is the patient. */
function familyOf(...rows) {
  const [patient, ...relatives] = rows.map((row) => {
    const [id, sex, father, mother] = row.split(' ');
    const gender = sex.startsWith('m') ? 'male' : 'female';
    return {
      id: Number(id),
      gender,
      affected: sex.endsWith('!'),
      father_id: Number(father) || null,
      mother_id: Number(mother) || null,
    };
  });
  return { patient, relatives, in_laws: [] };
}

const LARGE = familyOf(
  '1 m! 2 3',
  '2 m 8 9',
  '3 f 10 11',
  '4 f! 2 3',
  '5 m 6 3',
  '6 m',
  '7 f 10 11',
  '8 m',
  '9 f',
  '10 m',
  '11 f',
  '12 m 0 7',
  '13 f',
  '14 f 1 13',
);

describe('a pedigree', () => {
  it('names what each is to the patient', () => {
    expect(LARGE.relatives.map(rolesTo(LARGE.patient, LARGE.relatives)).join(' ')).toBe(
      'father mother sibling half_sibling in_law aunt_or_uncle grandparent grandparent grandparent grandparent cousin partner child',
    );
  });

  it('is drawn', () => {
    expect(drawPedigree(familyOf('1 m! 2 3', '2 m', '3 f', '4 f 2 3'), translator('en'))).toEqual([
      '    □─────┬─────○',
      '   I-1    │    I-2',
      '    ┌─────┴─────┐',
      '   →■           ○',
      '   II-1        II-2',
    ]);
  });

  it.each([
    ['four generations', LARGE],
    ['cousins as parents', familyOf('1 m! 2 3', '2 m 4 0', '3 f 0 5', '4 m 6 7', '5 f 6 7', '6 m', '7 f')],
    ['an uncle and a niece as parents', familyOf('1 m! 2 3', '2 m 6 7', '3 f 0 5', '5 f 6 7', '6 m', '7 f')],
    ['deleted parents', familyOf('1 m! 2 3', '4 f 2 3')],
  ])('gives everyone a place of their own under their parents: %s', (_, family) => {
    const { people, sibships } = layOutPedigree(family);
    for (const one of people)
      expect(
        people.filter(({ x, generation }) => generation === one.generation && Math.abs(x - one.x) < 1),
      ).toEqual([one]);
    for (const { parents, children } of sibships)
      expect(Math.max(...parents.map(({ generation }) => generation)) + 1).toBe(children[0].generation);
  });
});
