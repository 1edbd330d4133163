// What the relatives other than the parents add to the family's columns, as SQL.
import { FAMILY_FLAGS, INHERITANCE_MODELS } from '../../../core/variants/inheritance.js';
import { PARENT_GENOTYPES } from '../../../genomics/inheritance/models.js';
import {
  CARRYING,
  type Objection,
  type RelativesStatus,
  objectionOf,
} from '../../../genomics/inheritance/relatives.js';
import { quoteText } from '../../results/parquet/duckdb.js';
import type { Join } from '../../results/variants/variant-view.js';

/** A relative whose genotypes are joined. `genotype` is SQL for one of `PARENT_GENOTYPES`. */
export interface Witness {
  status: RelativesStatus;
  genotype: string;
}

/** An objection is kept as bits, so that those of any number of relatives combine. */
const BITS = [
  ...INHERITANCE_MODELS.map((model) => `excluded ${model}`),
  ...INHERITANCE_MODELS.map((model) => `doubted ${model}`),
  ...FAMILY_FLAGS.map((flag) => `flags ${flag}`),
];
const bitOf = (part: keyof Objection, name: string) => 2 ** BITS.indexOf(`${part} ${name}`);

const bitsOf = (objection: Objection) =>
  (['excluded', 'doubted', 'flags'] as const)
    .flatMap((part) => objection[part].map((name) => bitOf(part, name)))
    .reduce((sum, bit) => sum + bit, 0);

function objectionSql({ status, genotype }: Witness): string {
  const bits = PARENT_GENOTYPES.map((value) => `when '${value}' then ${bitsOf(objectionOf(status, value))}`);
  // Only a man says anything of the Y chromosome.
  const isSilent = status.sex === 'male' ? 'false' : `stored.contig = 'Y'`;
  return `(case when ${isSilent} then 0 else case ${genotype} ${bits.join(' ')} end end)`;
}

const carries = ({ genotype }: Witness) => `${genotype} in (${CARRYING.map(quoteText).join(', ')})`;
const lacks = ({ genotype }: Witness) => `${genotype} = 'ref'`;
const terms = (all: string[]) => `nullif(concat_ws('&', ${all.join(', ')}), '')`;

/** The parents' verdict, in the table `rules`, with the others' objections taken into it. */
export function verdictSql(others: Witness[]): Pick<Join, 'columns' | 'clause'> {
  const telling = others.filter(({ status }) => status.isAffected !== null);
  if (telling.length === 0)
    return {
      columns: { models: 'rules.models', possible_models: 'rules.possible', family_flags: 'rules.flags' },
      clause: '',
    };
  const has = (part: keyof Objection, name: string) => `(objections.bits & ${bitOf(part, name)} > 0)`;
  const lists = (column: string, name: string) => `contains(coalesce(rules.${column}, ''), '${name}')`;
  const each = (names: readonly string[], holds: (name: string) => string) =>
    terms(names.map((name) => `case when ${holds(name)} then '${name}' end`));
  return {
    columns: {
      models: each(
        INHERITANCE_MODELS,
        (model) =>
          `${lists('models', model)} and not ${has('excluded', model)} and not ${has('doubted', model)}`,
      ),
      possible_models: each(
        INHERITANCE_MODELS,
        (model) =>
          `not ${has('excluded', model)} and (${lists('possible', model)} or ${lists('models', model)} and ${has('doubted', model)})`,
      ),
      family_flags: each(FAMILY_FLAGS, (flag) =>
        // No penetrance explains an affected relative who lacks it.
        flag === 'reduced_penetrance'
          ? `${lists('flags', flag)} and not ${has('flags', 'affected_lacks')}`
          : `${lists('flags', flag)} or ${has('flags', flag)}`,
      ),
    },
    clause: `cross join lateral (select ${telling.map(objectionSql).join(' | ')} as bits) objections`,
  };
}

/** A mask has a bit for each. */
export const MAX_WITNESSES = 60;

/**
 * For compound heterozygotes. A variant that an affected full sibling lacks is half of no pair. Two variants are no pair
 * if one relative objects to both: an unaffected one by carrying them, and an affected one by lacking them.
 */
export function pairingSql(others: Witness[]): Record<string, string> {
  const objections = others.flatMap((witness, at) => {
    const { isAffected } = witness.status;
    return isAffected === null
      ? []
      : `((${isAffected ? lacks(witness) : carries(witness)})::BIGINT << ${at})`;
  });
  const siblings = others.filter(({ status }) => status.isAffected && status.isFullSibling);
  return {
    objectors: ['0::BIGINT', ...objections].join(' | '),
    'sibling lacks': ['false', ...siblings.map(lacks)].join(' or '),
  };
}

/** `2/3`: the carriers among those of a status whose genotypes are known. */
export function carriersSql(witnesses: Witness[], isAffected: boolean): string {
  const chosen = witnesses.filter(({ status }) => status.isAffected === isAffected);
  const count = (holds: (witness: Witness) => string) =>
    `(${['0', ...chosen.map((each) => `(${holds(each)})::INTEGER`)].join(' + ')})`;
  return `nullif(${count(carries)} || '/' || ${count((each) => `${carries(each)} or ${lacks(each)}`)}, '0/0')`;
}
