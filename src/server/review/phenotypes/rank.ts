import { EVENT_SOURCES } from '../../../core/analysis/reference.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { parseFilter } from '../../../core/filter/parse.js';
import type { MessageKey, MessageParams } from '../../../core/i18n/translate.js';
import {
  IMPACT_WEIGHTS,
  RARITY_STEPS,
  REASON_WEIGHTS,
  SPLICING_SCORE,
  COPIES,
  DOSES,
  FAMILY_VERDICTS,
  LINK_WEIGHTS,
  MODES_OF_DOSE,
  inheritanceFit,
} from '../../../genomics/phenotype/ranking.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import type { Selection } from '../../results/variants/selection.js';
import type { Join } from '../../results/variants/variant-view.js';
import { halvesOf } from '../families/compound.js';
import { type Candidates, DISEASE_COLUMNS, candidatesFor, catalogueOf } from './candidates.js';
import { loadOntology, loadSampleTerms } from './hpo.js';

const WEIGHTS = {
  ...REASON_WEIGHTS,
  ...Object.fromEntries(RARITY_STEPS.map(([reason, , weight]) => [reason, weight])),
  ...Object.fromEntries(
    Object.entries(IMPACT_WEIGHTS).map(([impact, weight]) => [`impact_${impact}`, weight]),
  ),
};
const weightOf = (reason: string) =>
  `(case ${reason} ${Object.entries(WEIGHTS)
    .map(([code, weight]) => `when '${code}' then ${weight}::DOUBLE`)
    .join(' ')} else 1 end)`;

/** The selection is told of what could not be compared. */
function weighDiseases(
  context: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: AnalysedSample,
  selection: Selection,
): Promise<Candidates> {
  const { home } = context.config;
  const tell = (key: MessageKey, params?: MessageParams) => selection.notices.push({ key, params });
  return withSampleAnnotator(context, sample, async (annotator) => {
    const ontology = await loadOntology(home, annotator.reference);
    const catalogue = await catalogueOf(annotator, ontology, home);
    const phenotypes = await loadSampleTerms(context.db, sample.id, ontology);
    const unlinked = phenotypes.filter(({ terms }) => terms.length === 0).map(({ name }) => name);
    if (phenotypes.every(({ isAbsent }) => isAbsent)) {
      if (selection.needs.includes('phenotype_score')) tell('review:rank.noPhenotypes');
    } else if (!catalogue.matcher) {
      tell('review:rank.noHpo');
    } else {
      if (ontology.isEmpty) tell('review:rank.noOntology');
      if (unlinked.length > 0) tell('review:rank.unlinked', { names: unlinked.join(', ') });
    }
    const idsOf = (isAbsent: boolean) =>
      phenotypes.flatMap((each) => (each.isAbsent === isAbsent ? each.terms.map(({ id }) => id) : []));
    return candidatesFor(catalogue, ontology, idsOf(false), idsOf(true));
  });
}

const FIT_COLUMNS = { state: 'text', dose: 'text', mode: 'text', fit: 'decimal' } as const;

/** SQL looks a row up here, so the rule is written once. */
const FITS = COPIES.flatMap((copies) =>
  FAMILY_VERDICTS.flatMap((family) =>
    DOSES.map((dose) => {
      const [mode, fit] = inheritanceFit(copies, family, dose);
      return { state: `${copies} ${family}`, dose, mode, fit };
    }),
  ),
);

/** Each variant's reasons, as the codes that have weights. */
function reasonsSql(selection: Selection, parameters: Parameters): string {
  const surely = (text: string) =>
    `not (${selection.compile({ kind: 'not', clause: parseFilter(text)! }, parameters)})`;
  const isKnown = surely('is known_pathogenic');
  const frequency = 'coalesce(greatest(gnomad_g_max, gnomad_e_max), 0)';
  const lacks = (source: string) =>
    `regexp_matches(coalesce(not_loaded, ''), '${source}|${EVENT_SOURCES[source]}')`;
  const needs = (dose: 'one' | 'two') =>
    `regexp_matches(inheritance, '\\b(${MODES_OF_DOSE[dose].join('|')})\\b')`;
  const fitsOneOf = (models: string) => `regexp_matches(concat(models, possible_models), '${models}')`;
  const damaging = `${frequency} < 0.01 and worst_impact in ('HIGH', 'MODERATE')`;
  const genesWithPairs = `
    select gene from (${halvesOf(`(from variants where ${damaging} and not "sibling lacks")`)}) group by gene
    having count(distinct side) > 1 and count(distinct haplotype) > 1 and bit_and(objectors) = 0`;
  const isRanked = selection.whereApartFrom((key) => selection.columns[key]?.origin === 'rank', parameters);
  return `
    select ordinal, gene, genes, kind,
      case when ${isKnown} then 'known_pathogenic'
        when ${lacks('gnomad_genomes')} and ${lacks('gnomad_exomes')} then 'frequency_unknown'
        ${RARITY_STEPS.map(([reason, under]) => `when ${frequency} < ${under} then '${reason}'`).join(' ')} end as rarity,
      case when ${isKnown} then null when spliceai >= ${SPLICING_SCORE} and worst_impact != 'HIGH' then 'splicing'
        else 'impact_' || coalesce(worst_impact, 'UNKNOWN') end as effect,
      case when hz = 'hom' then 'both' when hz in ('hemi', 'homoplasmic') then 'only'
        when gene in (${genesWithPairs}) and not "sibling lacks" then 'pair' else 'one' end || ' ' ||
      case when contains(family_flags, 'affected_lacks') then 'contradicts' when contains(models, 'sporadic') then 'de_novo'
        when contig = 'MT' then 'fits'
        when hz in ('hom', 'hemi') and contains(family_flags, 'unaffected_homozygote') then 'contradicts'
        when hz = 'hom' and not ${fitsOneOf('recessive|x_dominant|y_linked')} then 'contradicts'
        when ${fitsOneOf('recessive|dominant|sporadic|y_linked')} then 'fits' else 'contradicts' end as state,
      case when ${needs('one')} and ${needs('two')} then 'either' when ${needs('one')} then 'one'
        when ${needs('two')} then 'two' else 'unknown' end as dose,
      case when not ${isKnown} and ${surely('clinvar in (Benign, Likely_benign) or xMD in (CLASS1_BENIGN, CLASS2_LIKELYBENING)')}
        then 'known_benign' end as benign,
      case when "filter" != 'PASS' or technical_artifact then 'doubtful_call' end as doubt
    from variants where ${isRanked}`;
}

/** For each gene and each state that a variant can be in, the disease that would weigh most. */
const BEST_DISEASES = `
  select distinct on (gene, state) gene, state, dose, weight * fit as weight
  from gene_diseases join fits using (dose) where state in (select state from reasons)
  order by gene, state, weight * fit desc, dose`;

/** `rank_score` with its reasons, for the rows that the rest of the filter keeps. It comes after the family's join. */
async function rankJoin(
  context: Pick<Services, 'config' | 'db' | 'storage'>,
  result: AnalysedSample,
  selection: Selection,
): Promise<Join> {
  const { rows, hasPhenotypes, otherWeight } = await weighDiseases(context, result, selection);
  const link = `case when best.gene is not null then gene_diseases.link
    when reasons.dose = 'unknown' and ${rows.length > 0} then 'no_disease' end`;
  const byDisease = `coalesce(best.weight, ${otherWeight}::DOUBLE * fit * case when link_reason is null then 1 else ${LINK_WEIGHTS.no_disease} end)`;
  return {
    columns: {
      phenotype_score: hasPhenotypes ? 'coalesce(gene_diseases.similarity, 0)' : 'null::DOUBLE',
      phenotype_matches: 'gene_diseases.matches',
      phenotype_conflicts: 'gene_diseases.conflicts',
      rank_disease: 'gene_diseases.disease',
      rank_score: 'ranks.score',
      rank_reasons: 'ranks.reasons',
    },
    clause: `left join ranks on ranks.ordinal = stored.ordinal
      left join gene_diseases on gene_diseases.gene = ranks.gene and gene_diseases.dose = ranks.dose`,
    readsView: true,
    async prepare(duckDb) {
      await duckDb.addTable('gene_diseases', DISEASE_COLUMNS, rows);
      await duckDb.addTable('fits', FIT_COLUMNS, FITS);
      const parameters = new Parameters();
      await duckDb.run(
        `create temp table ranks as
        with reasons as materialized (${reasonsSql(selection, parameters)}), best as materialized (${BEST_DISEASES}),
        best_of_events as (
          select ordinal, arg_max(gene, weight) as gene from (
            select ordinal, state, unnest(string_split(genes, '&')) as gene from reasons where kind = '${STRUCTURAL.name}'
          ) join best using (gene, state) group by ordinal
        )
        select ordinal, best.gene, best.dose, ${link} as link_reason,
          concat_ws('&', rarity, effect, mode, link_reason, benign, doubt) as reasons,
          round(${[byDisease, ...['rarity', 'effect', 'benign', 'doubt'].map(weightOf)].join(' * ')}, 9) as score
        from reasons left join best_of_events using (ordinal)
          left join best on best.gene = coalesce(best_of_events.gene, reasons.gene) and best.state = reasons.state
          left join gene_diseases on gene_diseases.gene = best.gene and gene_diseases.dose = best.dose
          join fits on fits.state = reasons.state and fits.dose = coalesce(best.dose, reasons.dose)`,
        parameters,
      );
    },
  };
}

export const rankColumns: ColumnProvider = {
  fills: columnsFrom('rank'),
  reads: [...columnsFrom('decision'), 'models'],
  latestStage: 'choosing',
  join: (context, { result, selection }) => rankJoin(context, result, selection),
};
