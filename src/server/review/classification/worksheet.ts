import type { Worksheet } from '../../../core/contract/classification.js';
import type { Scheme } from '../../../core/findings/kind.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import { clinvarWords } from '../../../core/format/term-words.js';
import { translate, translator, type Language, type Message } from '../../../core/i18n/translate.js';
import { CBP_CODES, CBP_RANGES } from '../../../core/variants/criteria.js';
import { hasPlace, type VariantRow } from '../../../core/variants/variant.js';
import { takeSharedCodon } from '../../../genomics/annotation/shared-codons.js';
import { assessAcmg } from '../../../genomics/classification/acmg.js';
import { assessAmp, civicCategories } from '../../../genomics/classification/amp.js';
import { clinvarGroup, GROUP_OF_CLASS } from '../../../genomics/classification/clinvar-classes.js';
import { neighboursOf } from '../../../genomics/classification/neighbours.js';
import { only } from '../../platform/database/paging.js';
import type { Context } from '../../platform/requests/handler.js';
import { referenceOf, withSampleAnnotator } from '../../results/genes/annotators.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { conclude, projectRecords } from '../mutations/conclusions.js';
import { disputedScales } from '../mutations/standing.js';
import { caseFactsOf } from './case-facts.js';
import { loadDecided, scoresOf, type Decided } from './decisions.js';
import { disagreements, historyOf } from './history.js';
import { tumourOf } from './tiers.js';

type Part = Pick<Worksheet, 'acmg' | 'amp'> & { cautions: Message[] };

const NO_WORKSHEET: Part = { acmg: null, amp: null, cautions: [] };

/** The variant is annotated anew, so that a suggestion rests on the sources as they are now. */
async function acmgPart(
  context: VariantReader & Pick<Context, 'language'>,
  result: AnalysedSample,
  row: VariantRow,
  decided?: Decided,
): Promise<Part> {
  if (!hasPlace(row)) return NO_WORKSHEET;
  const { language } = context;
  const facts = await caseFactsOf(context, result, row);
  const { target, neighbours } = await withSampleAnnotator(context, result.sample, async (annotator) => {
    const { chrom, pos, ref, alt, end } = row;
    const target = only(await annotator.annotate([{ chrom, pos, ref, alt, end }]));
    // The panel may have chosen another transcript than the usual one.
    target.effects.sort(
      (a, b) =>
        Number(b.columns.transcript === row.transcript) - Number(a.columns.transcript === row.transcript),
    );
    Object.assign(target.row, target.effects[0]?.columns);
    takeSharedCodon(target, row);
    return { target, neighbours: await neighboursOf(annotator, target) };
  });
  const { lines, points, pathogenClass, cautions } = assessAcmg({ target, neighbours, facts }, decided?.acmg);
  const stated = clinvarGroup(target.row.clinvar_CLNSIG);
  const suggested = GROUP_OF_CLASS[pathogenClass];
  if (stated && stated !== 'uncertain' && stated !== suggested)
    cautions.push({
      key: 'acmg:caution.clinvar',
      params: { classes: clinvarWords(target.row.clinvar_CLNSIG ?? '', language) },
    });
  const criteria = lines.map(({ code, points, suggested }) => ({
    code,
    points,
    title: translate(language, { key: `acmg:title.${code}` }),
    suggested: { ...suggested, evidence: translate(language, suggested.evidence) },
    decided: decided?.acmg[code] ?? null,
  }));
  return { acmg: { criteria, points, suggested_class: pathogenClass }, amp: null, cautions };
}

/** The rules know no language, and give ClinVar's classes as its codes. */
function evidenceText({ key, params }: Message, language: Language): string {
  const codes = key === 'acmg:evidence.clinvar' ? params?.classes : undefined;
  return translate(language, {
    key,
    params: typeof codes === 'string' ? { classes: clinvarWords(codes, language) } : params,
  });
}

async function ampPart(
  context: Pick<Context, 'config' | 'db' | 'language'>,
  { sample }: AnalysedSample,
  row: VariantRow,
  decided?: Decided,
): Promise<Part> {
  const tumour = await tumourOf(context, sample, await referenceOf(context, sample));
  const { suggested, tier, tierScore } = assessAmp(row, tumour, scoresOf(decided));
  const criteria = CBP_CODES.map((code) => ({
    code,
    title: translator(context.language)(`acmg:title.${code}`),
    min: CBP_RANGES[code][0],
    max: CBP_RANGES[code][1],
    suggested: { ...suggested[code], evidence: evidenceText(suggested[code].evidence, context.language) },
    decided: decided?.amp[code] ?? null,
  }));
  const names = civicCategories(row, tumour);
  const cautions: Message[] = [
    ...(names ? [{ key: 'acmg:caution.civicCategories', params: { names } } as const] : []),
    ...(suggested.cbp1.score === null ? [{ key: 'acmg:caution.noKnowledgeBase' } as const] : []),
    ...(tumour.type === null ? [{ key: 'acmg:caution.noTumourType' } as const] : []),
  ];
  return { acmg: null, amp: { criteria, tier_score: tierScore, suggested_tier: tier }, cautions };
}

const WORKSHEETS: Partial<Record<Scheme, typeof acmgPart>> = { acmg: acmgPart, amp: ampPart };

export async function worksheetOf(
  context: VariantReader & Pick<Context, 'language'>,
  result: AnalysedSample,
  row: VariantRow,
): Promise<Worksheet> {
  const decided = (await loadDecided(context.db, result)).get(row.id);
  const scheme = kindOfRow(row).scheme(result.sample.type_vc);
  const part = (scheme && (await WORKSHEETS[scheme]?.(context, result, row, decided))) ?? NO_WORKSHEET;
  const { db, language } = context;
  const { project_id, type_vc } = result.sample;
  const records = (await projectRecords(db, project_id, [row.id])).get(row.id) ?? [];
  const cautions = [...(await disagreements(db, language, project_id, records)), ...part.cautions];
  return {
    ...part,
    variant_id: row.id,
    cautions: cautions.map((caution) => translate(language, caution)),
    classified: records.length > 0 ? conclude(records, type_vc) : null,
    disputed: disputedScales(records),
    history: await historyOf(db, project_id, row.id),
  };
}
