import { describe, expect, it } from 'vitest';
import { genotypeFrom } from '../../../src/genomics/inheritance/genotype.js';
import { inheritanceOf } from '../../../src/genomics/inheritance/models.js';

const SHORT = {
  autosomal_dominant: 'AD',
  autosomal_recessive: 'AR',
  x_dominant: 'XD',
  x_recessive: 'XR',
  y_linked: 'Y',
  sporadic: 'new',
};

/** A parent is a genotype, with `!` if affected and `?` if that is not known. A possible model has a `?` too. */
function judge(place, sex, child, father, mother, hasParentalReads = false) {
  const status = (text) => (text.endsWith('?') ? null : text.endsWith('!'));
  const bare = (text) => text.replace(/[!?]$/, '');
  const site = { place, child, father: bare(father), mother: bare(mother), hasParentalReads };
  return inheritanceOf(site, { sex, isFatherAffected: status(father), isMotherAffected: status(mother) });
}

const inShort = ({ models, possible }) =>
  [...models.map((name) => SHORT[name]), ...possible.map((name) => `${SHORT[name]}?`)].sort().join(' ');

describe('inheritance models', () => {
  it.each([
    ['autosome', 'female', 'het', 'het!', 'ref', 'AD'],
    ['autosome', 'female', 'het', 'ref', 'hom!', 'AD'],
    ['autosome', 'female', 'het', 'het', 'ref!', ''],
    ['autosome', 'female', 'het', 'het!', 'het', ''],
    ['autosome', 'female', 'het', 'het?', 'ref', 'AD?'],
    ['autosome', 'female', 'het', 'no_call!', 'ref', 'AD? new?'],
    ['autosome', 'male', 'hom', 'het', 'het', 'AR'],
    ['autosome', 'male', 'hom', 'hom!', 'het', 'AR'],
    ['autosome', 'male', 'hom', 'hom', 'het', ''],
    ['autosome', 'male', 'hom', 'het', 'no_call', 'AR?'],
    ['autosome', 'male', 'hom', 'het', 'ref', 'AR?'],
    ['autosome', 'male', 'het', 'ref', 'ref', 'new'],
    ['autosome', 'male', 'hom', 'ref', 'ref', 'new?'],
    ['autosome', 'male', 'het', 'ref', 'no_call', 'new?'],
    ['autosome', 'male', 'het', 'unclear', 'ref', 'new?'],
    ['autosome', 'unknown', 'het', 'no_call?', 'no_call?', 'AD? new?'],
    ['autosome', 'male', 'unknown', 'het', 'het', 'AR?'],
    ['X', 'male', 'hemi', 'ref', 'het', 'XR'],
    ['X', 'male', 'hom', 'ref', 'het', 'XR'],
    ['X', 'male', 'het', 'ref', 'het', 'XR'],
    ['X', 'male', 'hemi', 'ref', 'het!', 'XD XR'],
    ['X', 'male', 'hemi', 'hemi', 'het', ''],
    ['X', 'male', 'hemi', 'hemi!', 'het', 'XR'],
    ['X', 'male', 'hom', 'ref', 'ref', 'new'],
    ['X', 'male', 'hemi', 'no_call', 'ref', 'new'],
    ['X', 'male', 'hemi', 'ref', 'no_call', 'XR? new?'],
    ['X', 'female', 'het', 'hemi!', 'ref', 'XD'],
    ['X', 'female', 'het', 'ref', 'het', ''],
    ['X', 'female', 'hom', 'hemi', 'het', 'XR'],
    ['X', 'female', 'het', 'no_call', 'ref', 'new?'],
    ['X', 'unknown', 'het', 'ref', 'het', 'XR?'],
    ['X', 'unknown', 'het', 'ref', 'ref', 'new'],
    ['Y', 'male', 'hemi', 'hemi', 'no_call', 'Y'],
    ['Y', 'male', 'hemi', 'ref', 'no_call', 'new'],
    ['Y', 'male', 'hemi', 'no_call', 'no_call', 'Y? new?'],
    ['Y', 'unknown', 'hemi', 'hemi', 'no_call', 'Y?'],
    ['MT', 'male', 'het', 'no_call', 'ref', 'new'],
    ['MT', 'male', 'hom', 'ref', 'hom', ''],
  ])('%s, a %s %s child of %s and %s: %s', (place, sex, child, father, mother, expected) => {
    expect(inShort(judge(place, sex, child, father, mother))).toBe(expected);
  });

  it('call a variant only possibly new when the parents have two reads of it between them', () => {
    expect(inShort(judge('autosome', 'male', 'het', 'ref', 'ref', true))).toBe('new?');
  });

  it.each([
    ['autosome', 'male', 'hom', 'het', 'ref', 'mendelian_error deletion_or_disomy', null],
    [
      'autosome',
      'male',
      'het',
      'hom',
      'hom',
      'mendelian_error homozygous_parent reduced_penetrance',
      'unknown',
    ],
    ['autosome', 'male', 'het', 'het!', 'ref', 'affected_carrier', 'father'],
    ['autosome', 'male', 'het', 'no_call', 'het', 'reduced_penetrance', 'unknown'],
    ['X', 'male', 'het', 'ref', 'het', 'male_het', null],
    ['X', 'female', 'het', 'ref', 'het', 'reduced_penetrance', 'mother'],
  ])('%s, a %s %s child of %s and %s is flagged: %s', (place, sex, child, father, mother, flags, origin) => {
    const found = judge(place, sex, child, father, mother);
    expect([found.flags.join(' '), found.origin]).toEqual([flags, origin]);
  });
});

it.each([
  [0, 0, 'no_call'],
  [0, 6, 'no_call'],
  [2, 3, 'unclear'],
  [0, 7, 'ref'],
  [1, 10, 'unclear'],
  [1, 30, 'ref'],
  [3, 40, 'unclear'],
  [15, 30, 'het'],
  [29, 30, 'hom'],
])('%i of %i reads are %s', (alt, depth, genotype) => {
  expect(genotypeFrom({ alt, depth })).toBe(genotype);
});
