import type { Worksheet } from '../../../core/contract/classification.js';
import { clinvarWords } from '../../../core/format/variant-cell.js';
import { translate, type Language, type Message } from '../../../core/i18n/translate.js';
import { CBP_CODES, CBP_RANGES } from '../../../core/variants/criteria.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { therapiesOf } from '../../../genomics/classification/therapies.js';
import { evidenceFor } from '../../../genomics/classification/tumour-evidence.js';
import type { Context } from '../../platform/requests/handler.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { Decided } from './decisions.js';
import { tumourOf } from './knowledge.js';
import { evidenceCautions, tumourTypeDoubt } from './somatic-cautions.js';
import { assessStored } from './tiers.js';
import { wordTherapy } from './word-therapies.js';

/** The rules know no language, and give ClinVar's classes as its codes. */
function evidenceText({ key, params }: Message, language: Language): string {
  const codes = key === 'acmg:evidence.clinvar' ? params?.classes : undefined;
  return translate(language, {
    key,
    params: typeof codes === 'string' ? { classes: clinvarWords(codes, language) } : params,
  });
}

export async function somaticWorksheet(
  context: Pick<Context, 'config' | 'db' | 'language' | 'storage'>,
  result: AnalysedSample,
  row: VariantRow,
  decided?: Decided,
): Promise<Pick<Worksheet, 'amp' | 'oncogenicity' | 'therapies'> & { cautions: Message[] }> {
  const { language } = context;
  const tumour = await tumourOf(context, result.sample);
  const { amp, oncogenicity, isDriver } = assessStored(result, tumour)(row, decided);
  const evidence = evidenceFor(row, tumour, isDriver || (row.xMD_relevance ?? 4) <= 2);
  const cbpLines = CBP_CODES.map((code) => ({
    code,
    title: translate(language, { key: `acmg:title.${code}` }),
    min: CBP_RANGES[code][0],
    max: CBP_RANGES[code][1],
    suggested: { ...amp.suggested[code], evidence: evidenceText(amp.suggested[code].evidence, language) },
    decided: decided?.amp[code] ?? null,
  }));
  const doubt = tumourTypeDoubt(tumour);
  return {
    amp: { criteria: cbpLines, tier_score: amp.tierScore, suggested_tier: amp.tier },
    oncogenicity: oncogenicity && {
      criteria: oncogenicity.lines.map(({ code, points, suggested }) => ({
        code,
        points,
        title: translate(language, { key: `knowledge:title.${code}` }),
        suggested: { ...suggested, evidence: translate(language, suggested.evidence) },
        decided: decided?.oncogenicity?.[code] ?? null,
      })),
      points: oncogenicity.points,
      suggested_class: oncogenicity.oncogenicity,
    },
    therapies:
      decided?.amp.cbp1?.score === 0 ? [] : therapiesOf(evidence).map((each) => wordTherapy(each, language)),
    cautions: [
      ...(amp.suggested.cbp1.score === null ? [{ key: 'acmg:caution.noKnowledgeBase' } as const] : []),
      ...(doubt ? [doubt] : []),
      ...evidenceCautions(evidence),
      ...(oncogenicity?.cautions ?? []),
    ],
  };
}
