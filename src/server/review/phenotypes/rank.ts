import { EVENT_SOURCES } from '../../../core/analysis/reference.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { parseFilter } from '../../../core/filter/parse.js';
import type { MessageKey, MessageParams } from '../../../core/i18n/translate.js';
import {
  IMPACT_WEIGHTS,
  PHENOTYPE_FLOOR,
  RARITY_STEPS,
  REASON_WEIGHTS,
  SPLICING_SCORE,
} from '../../../genomics/phenotype/ranking.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import type { Selection } from '../../results/variants/selection.js';
import type { Join } from '../../results/variants/variant-view.js';
import { loadOntology, matcherOf, termsOf } from './hpo.js';

interface GeneScore {
  gene: string;
  score: number;
  matches: string | null;
}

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

/** Undefined where there is nothing to compare, of which the selection is told. */
async function geneScores(
  context: Pick<Services, 'config' | 'db'>,
  { sample }: AnalysedSample,
  selection: Selection,
): Promise<GeneScore[] | undefined> {
  const { home } = context.config;
  const tell = (key: MessageKey, params?: MessageParams) => void selection.notices.push({ key, params });
  const phenotypes = await context.db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'phenotype_id')
    .select(['name', 'terms'])
    .where('sample_id', '=', sample.id)
    .where('is_absent', '=', 0)
    .execute();
  if (phenotypes.length === 0)
    return selection.needs.includes('phenotype_score') ? tell('review:rank.noPhenotypes') : undefined;

  return withSampleAnnotator(context, sample, async (annotator) => {
    const ontology = await loadOntology(home, annotator.reference);
    const matcher = await matcherOf(annotator, ontology, home);
    if (!matcher) return tell('review:rank.noHpo');
    if (ontology.isEmpty) tell('review:rank.noOntology');
    const linked = phenotypes.map(({ name, terms }) => ({
      name,
      terms: termsOf({ name, terms: fromJson(terms) }, ontology),
    }));
    const unlinked = linked.filter(({ terms }) => terms.length === 0).map(({ name }) => name);
    if (unlinked.length > 0) tell('review:rank.unlinked', { names: unlinked.join(', ') });
    if (unlinked.length === linked.length) return undefined;
    const nameOf = (id: string) => (ontology.term(id)?.name ?? id).replaceAll('&', 'and');
    return [...matcher.match(linked.flatMap(({ terms }) => terms))].map(([gene, { score, matches }]) => ({
      gene,
      score: Math.round(score * 1000) / 1000,
      matches:
        matches
          .map(({ term, shared }) => nameOf(term) + (term === shared ? '' : ` ≈ ${nameOf(shared)}`))
          .join('&') || null,
    }));
  });
}

/** Each variant's reasons, as the codes that have weights. */
function reasonsSql(selection: Selection, parameters: Parameters): string {
  const surely = (text: string) =>
    `not (${selection.compile({ kind: 'not', clause: parseFilter(text)! }, parameters)})`;
  const isKnown = surely('is known_pathogenic');
  const frequency = 'coalesce(greatest(gnomad_g_max, gnomad_e_max), 0)';
  const lacks = (source: string) =>
    `regexp_matches(coalesce(not_loaded, ''), '${source}|${EVENT_SOURCES[source]}')`;
  const isDominant = surely('inheritance in (AD, XLD, XL, YL, MT)');
  const damaging = `${frequency} < 0.01 and worst_impact in ('HIGH', 'MODERATE')`;
  const isRanked = selection.whereApartFrom((key) => selection.columns[key]?.origin === 'rank', parameters);
  return `
    select ordinal, gene, genes, kind,
      case when ${isKnown} then 'known_pathogenic'
        when ${lacks('gnomad_genomes')} and ${lacks('gnomad_exomes')} then 'frequency_unknown'
        ${RARITY_STEPS.map(([reason, under]) => `when ${frequency} < ${under} then '${reason}'`).join(' ')} end as rarity,
      case when ${isKnown} then null when spliceai >= ${SPLICING_SCORE} and worst_impact != 'HIGH' then 'splicing'
        else 'impact_' || coalesce(worst_impact, 'UNKNOWN') end as effect,
      case when contains(models, 'sporadic') then 'de_novo'
        when inheritance is null then 'mode_unknown'
        when hz in ('hom', 'hemi', 'homoplasmic') then 'mode_fits'
        when ${isDominant} and regexp_matches(concat(models, possible_models), 'dominant|sporadic|y_linked') then 'mode_fits'
        when ${surely('inheritance in (AR, XLR)')} and gene in
          (select gene from variants where ${damaging} group by gene having count(*) > 1) then 'second_variant'
        when ${isDominant} then 'not_segregating'
        else 'carrier_only' end as mode,
      case when not ${isKnown} and ${surely('clinvar in (Benign, Likely_benign) or xMD in (CLASS1_BENIGN, CLASS2_LIKELYBENING)')}
        then 'known_benign' end as benign,
      case when "filter" != 'PASS' or technical_artifact then 'doubtful_call' end as doubt
    from variants where ${isRanked}`;
}

const REASONS = ['rarity', 'effect', 'mode', 'benign', 'doubt'];

/** `rank_score` with its reasons, for the rows that the rest of the filter keeps. It comes after the family's join. */
async function rankJoin(
  context: Pick<Services, 'config' | 'db'>,
  result: AnalysedSample,
  selection: Selection,
): Promise<Join> {
  const scores = await geneScores(context, result, selection);
  const similarity = scores ? 'coalesce(similar_genes.score, 0)' : 'null::DOUBLE';
  const byPhenotype = scores ? `(${PHENOTYPE_FLOOR} + ${1 - PHENOTYPE_FLOOR} * ${similarity})` : '1';
  return {
    columns: {
      phenotype_score: 'ranks.similarity',
      phenotype_matches: 'ranks.matches',
      rank_score: 'ranks.score',
      rank_reasons: 'ranks.reasons',
    },
    clause: 'left join ranks on ranks.ordinal = stored.ordinal',
    readsView: true,
    async prepare(duckDb) {
      await duckDb.addTable(
        'similar_genes',
        { gene: 'text', score: 'decimal', matches: 'text' },
        scores ?? [],
      );
      const parameters = new Parameters();
      await duckDb.run(
        `create temp table ranks as
        with reasons as materialized (${reasonsSql(selection, parameters)}), best_of_events as (
          select ordinal, arg_max(gene, score) as gene from (
            select ordinal, unnest(string_split(genes, '&')) as gene from reasons where kind = '${STRUCTURAL.name}'
          ) join similar_genes using (gene) group by ordinal
        )
        select ordinal, ${similarity} as similarity, similar_genes.matches, concat_ws('&', ${REASONS.join(', ')}) as reasons,
          round(${[byPhenotype, ...REASONS.map(weightOf)].join(' * ')}, 5) as score
        from reasons left join best_of_events using (ordinal)
          left join similar_genes on similar_genes.gene = coalesce(best_of_events.gene, reasons.gene)`,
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
