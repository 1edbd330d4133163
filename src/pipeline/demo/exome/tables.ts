// The tables that a laboratory would import: its patients, and the variants that it has classified.
import type { PathogenClass } from '../../../core/variants/classes.js';
import { variantKey } from '../../../core/variants/variant.js';
import type { SyntheticTerm } from '../../../genomics/synthetic/ontology.js';
import type { Random } from '../../../genomics/synthetic/random.js';
import { RARE_BELOW, type ExomeSite } from './population.js';

const PATIENT_COUNT = 300;
/** One site in so many is in the database. */
const MUTATION_STEP = 25;
/** The terms that patients have, and so the length of the laboratory's list of phenotypes. */
const USED_TERMS = 40;

const SURNAMES = ['Testov', 'Primerov', 'Obraztsov', 'Probin', 'Modelev', 'Maketov', 'Shablonov', 'Uslovin'];
const GIVEN_NAMES = {
  female: ['Anna', 'Olga', 'Maria', 'Elena', 'Vera', 'Nina'],
  male: ['Ivan', 'Pavel', 'Oleg', 'Boris', 'Lev', 'Yuri'],
};

const formatTable = (rows: (string | number)[][]) => rows.map((row) => `${row.join('\t')}\n`).join('');

/** `S001` and on. */
export function formatPatients(random: Random, terms: readonly SyntheticTerm[]): string {
  const signs = Array.from({ length: USED_TERMS }, () => random.pick(terms).name);
  const rows = Array.from({ length: PATIENT_COUNT }, (_, index) => {
    const sex = random.pick(['female', 'male'] as const);
    const surname = random.pick(SURNAMES) + (sex === 'female' ? 'a' : '');
    return [
      `S${String(index + 1).padStart(3, '0')}`,
      `${surname} ${random.pick(GIVEN_NAMES[sex])} (synthetic)`,
      sex,
      random.integer(1950, 2024),
      random.pick(signs),
      `Synthetic clinic ${random.integer(1, 9)}`,
      'Synthetic blood',
    ];
  });
  return formatTable([
    ['name', 'full name', 'sex', 'year of birth', 'phenotypes', 'clinic', 'material'],
    ...rows,
  ]);
}

export function formatMutations(
  sites: readonly ExomeSite[],
  classOf: (site: ExomeSite) => PathogenClass,
): string {
  const rows = sites.map((site) => [variantKey(site), classOf(site), 'Synthetic data']);
  return formatTable([['variant', 'class', 'source'], ...rows]);
}

export function formatKnownMutations(random: Random, sites: readonly ExomeSite[]): string {
  return formatMutations(
    sites.filter((_, index) => index % MUTATION_STEP === 0),
    ({ frequency }) => {
      if (frequency >= RARE_BELOW) return random.pick(['CLASS1_BENIGN', 'CLASS2_LIKELYBENING']);
      return random.chance(0.8)
        ? 'CLASS3_VUS'
        : random.pick(['CLASS4_LIKELYPATHOGINIC', 'CLASS5_PATHOGENIC']);
    },
  );
}
