import { VaryaError } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import { isParentRole } from '../../../core/variants/inheritance.js';
import {
  CARRIER_READS,
  CHILD_GENOTYPES,
  inheritanceOf,
  PARENT_GENOTYPES,
  PLACES,
  type Pedigree,
} from '../../../genomics/inheritance/models.js';
import { sexSpecificRegions } from '../../../genomics/sex-chromosomes.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import { quoteText, readParquet } from '../../results/parquet/duckdb.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import type { Selection } from '../../results/variants/selection.js';
import { NO_JOIN, type Join } from '../../results/variants/variant-view.js';
import { deletedParents, deletedParentWarning } from './deleted-parents.js';
import { relativeGenotypes } from './genotypes.js';
import { sexOf, type Kin, loadFamily, statusOf, witnessesOf } from './pedigree.js';
import { MAX_WITNESSES, carriersSql, pairingSql, verdictSql } from './relatives-sql.js';
import { removedReadsWarnings } from './removed-reads.js';

const RULE_COLUMNS = {
  site: 'text',
  models: 'text',
  possible: 'text',
  flags: 'text',
  origin: 'text',
} as const;

/** The rules' answer for every combination of genotypes. SQL looks a row up here, so the rules are written once. */
function ruleTable(pedigree: Pedigree): object[] {
  const rows = [];
  for (const place of PLACES)
    for (const child of CHILD_GENOTYPES)
      for (const father of PARENT_GENOTYPES)
        for (const mother of PARENT_GENOTYPES)
          for (const hasParentalReads of [false, true]) {
            const { models, possible, flags, origin } = inheritanceOf(
              { place, child, father, mother, hasParentalReads },
              pedigree,
            );
            const site = [place, child, father, mother, hasParentalReads].join();
            const terms = (all: string[]) => all.join('&') || null;
            rows.push({
              site,
              models: terms(models),
              possible: terms(possible),
              flags: terms(flags),
              origin,
            });
          }
  return rows;
}

async function placeSql(
  context: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: AnalysedSample,
): Promise<string> {
  const cases = await withSampleAnnotator(context, sample, async ({ genome }) =>
    (['X', 'Y'] as const).flatMap((contig) =>
      sexSpecificRegions(genome, contig).map(
        ({ start, end }) =>
          `when stored.contig = '${contig}' and stored.pos between ${start + 1} and ${end} then '${contig}'`,
      ),
    ),
  );
  return `case when stored.contig = 'MT' then 'MT' ${cases.join(' ')} else 'autosome' end`;
}

/** The table's path, or why there is none. The sample's own variants must show whatever becomes of a relative's. */
export async function genotypeTable(
  context: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  kin: Kin,
): Promise<string | Message> {
  const { name } = kin.sample;
  if (!kin.result) return { key: 'review:family.notAnalysed', params: { name } };
  try {
    return (
      (await relativeGenotypes(context, result, kin.result)) ?? {
        key: 'review:family.reading',
        params: { name },
      }
    );
  } catch (error) {
    if (!(error instanceof VaryaError)) throw error;
    return {
      key: 'review:family.unreadable',
      params: { name, reason: { key: error.key, params: error.params } },
    };
  }
}

/** A relative with no files only links the others, unless they are a parent. */
async function comparedKin(context: Scope, { sample }: AnalysedSample, notices: Message[]): Promise<Kin[]> {
  const family = (await loadFamily(context, sample)).filter(
    (kin) => kin.result ?? (isParentRole(kin.role) || kin.sample.latest_job_id !== null),
  );
  if (family.length > MAX_WITNESSES)
    notices.push({ key: 'family:tooMany', params: { limit: MAX_WITNESSES } });
  return family.slice(0, MAX_WITNESSES);
}

const CHILD_SQL = `case stored.hz when 'het' then 'het' when 'heteroplasmic' then 'het' when 'hom' then 'hom'
  when 'homoplasmic' then 'hom' when 'hemi' then 'hemi' else 'unknown' end`;

const tableForRules = (path: string) => `(select *, case
  when genotype = 'unclear' and alt >= greatest(${CARRIER_READS.count}, ${CARRIER_READS.balance} * depth)
  then 'carrier' else genotype end as for_rules from ${readParquet([path])})`;

const genotypeForRules = (alias: string) => `coalesce(${alias}.for_rules, 'no_call')`;

/** Relatives' genotypes and the models that they fit. A sample with no relatives has models only if they are needed. */
async function familyJoin(
  context: Scope & Pick<Services, 'config' | 'storage' | 'variants'>,
  result: AnalysedSample,
  selection: Selection,
  needsModels: boolean,
): Promise<Join> {
  const kin = await comparedKin(context, result, selection.notices);
  selection.notices.push(...(await deletedParents(context.db, result.sample)).map(deletedParentWarning));
  selection.notices.push(...removedReadsWarnings(kin));
  if (kin.length === 0 && !needsModels) return NO_JOIN;

  const tables = await Promise.all(kin.map((each) => genotypeTable(context, result, each)));
  const joined = kin.flatMap((each, at) => {
    const path = tables[at]!;
    if (typeof path === 'string') return { ...each, path, alias: `relative${at}` };
    selection.notices.push(path);
    return [];
  });
  const parents = ['father', 'mother'].map((role) => {
    const alias = joined.find((each) => each.role === role)?.alias;
    const sample = kin.find((each) => each.role === role)?.sample;
    return {
      isAffected: sample ? affectedOf(sample) : null,
      genotype: alias ? `${alias}.genotype` : 'null::VARCHAR',
      forRules: alias ? genotypeForRules(alias) : "'no_call'",
      reads: alias ? `${alias}.alt || '/' || ${alias}.depth` : 'null::VARCHAR',
      altReads: alias ? `coalesce(${alias}.alt, 0)` : '0',
    };
  });
  const [father, mother] = parents as [(typeof parents)[number], (typeof parents)[number]];
  const listed = (chosen: typeof joined) => {
    const each = chosen.map(
      ({ sample, alias }) => `${quoteText(`${sample.name.replace(/[&\0]/g, ' ')}: `)} || ${alias}.genotype`,
    );
    return `nullif(concat_ws('&', ${['null', ...each].join(', ')}), '')`;
  };
  const witnesses = witnessesOf(joined).map((each) => ({
    role: each.role,
    status: statusOf(each, result.sample),
    genotype: genotypeForRules(each.alias),
  }));
  const others = witnesses.filter(({ role }) => !isParentRole(role));
  const verdict = verdictSql(others);
  const site = [
    await placeSql(context, result),
    CHILD_SQL,
    ...parents.map(({ forRules }) => forRules),
    `${father.altReads} + ${mother.altReads} >= 2`,
  ];
  const pedigree = {
    sex: sexOf(result),
    isFatherAffected: father.isAffected,
    isMotherAffected: mother.isAffected,
  };
  return {
    columns: {
      father: father.genotype,
      mother: mother.genotype,
      father_reads: father.reads,
      mother_reads: mother.reads,
      children: listed(joined.filter(({ role }) => role === 'child')),
      relatives: listed(joined.filter(({ role }) => role !== 'child' && !isParentRole(role))),
      affected_carriers: carriersSql(witnesses, true),
      unaffected_carriers: carriersSql(witnesses, false),
      ...verdict.columns,
      ...pairingSql(others),
      'parent of origin': 'rules.origin',
    },
    clause: [
      ...joined.map(
        ({ alias, path }) => `left join ${tableForRules(path)} ${alias} on ${alias}.id = stored.id`,
      ),
      `left join rules on rules.site = concat_ws(',', ${site.join(', ')})`,
      verdict.clause,
    ].join(' '),
    prepare: (duckDb) => duckDb.addTable('rules', RULE_COLUMNS, ruleTable(pedigree)),
  };
}

export const familyColumns: ColumnProvider = {
  fills: columnsFrom('family').filter((key) => key !== 'compound_het'),
  join: (context, { result, selection, stage }) => familyJoin(context, result, selection, stage !== 'page'),
};
