import { expect, it } from 'vitest';
import { PATHOGEN_CLASSES } from '../../../src/core/variants/classes.js';
import { translate } from '../../../src/core/i18n/translate.js';
import { readPathogenClass, readRelevance } from '../../../src/genomics/formats/class-names.js';

it.each(PATHOGEN_CLASSES)('reads %s as the API and both languages write it', (name) => {
  const shown = ['en', 'ru'].map((language) => translate(language, { key: `mutations:class.${name}` }));
  expect([name, ...shown].map(readPathogenClass)).toEqual([name, name, name]);
});

it.each(['3', 'Класс 3', 'VUS', 'Вариант неопределённого клинического значения'])(
  'reads %s as uncertain',
  (text) => {
    expect(readPathogenClass(text)).toBe('CLASS3_VUS');
  },
);

it.each([
  'not pathogenic',
  'непатогенный',
  'pathogenic?',
  'Conflicting_classifications_of_pathogenicity',
  '1 pathogenic',
  '4-5',
])('takes %s for no class', (text) => expect(readPathogenClass(text)).toBeUndefined());

it('reads a relevance class, and not a range of them', () => {
  expect(['IA', 'tier ii', '3', 'Класс IV', 'I - II', 'V'].map(readRelevance)).toEqual([
    1,
    2,
    3,
    4,
    undefined,
    undefined,
  ]);
});
