import { isEstablished, type GeneDisease } from '../../../core/contract/gene-diseases.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import { conditionsOf } from '../../../genomics/secondary/list.js';
import type { ReportFacts } from '../drafts/content.js';
import { diseasesOf, geneDiseasesOf } from '../drafts/finding-diseases.js';
import { genesOf, isGermline, type Finding } from '../drafts/finding.js';

const MAX_NAMED = 3;
const MAX_DESCRIBED = 8;

const modesOf = (diseases: GeneDisease[], language: Language) =>
  [...new Set(diseases.flatMap(({ inheritance }) => inheritance))]
    .map((mode) => translator(language)(`diseases:mode.${mode}`))
    .join(` ${translator(language)('report:disease.or')} `);

/** Where no source names one: a repeat's own disease, or the condition for which the ACMG lists the gene. */
function otherNames(finding: Finding, { sample }: ReportFacts, language: Language): string[] {
  if (sample.type_vc === 'somat' && !isGermline(finding, 'somat')) return [];
  return genesOf(finding)
    .flatMap(conditionsOf)
    .map((name) => translator(language)(`secondary:condition.${name}`));
}

export interface WordedDiseases {
  /** The first few, for the first page. */
  brief: string;
  inheritance: string;
  /** With the gene's others, up to a few, each with its id, inheritance and the strength of the link. */
  full: string;
}

export function wordDiseases(finding: Finding, report: ReportFacts, language: Language): WordedDiseases {
  const t = translator(language);
  const diseases = diseasesOf(finding, report);
  const ofRepeat = 'row' in finding ? finding.row.repeat_disease : null;
  const named = diseases.flatMap((each) =>
    each.name ? each.name + (isEstablished(each) ? '' : ` (${t('report:disease.limited')})`) : [],
  );
  const own = finding.disease ? diseases.length === 0 && finding.disease : ofRepeat;
  const names = own ? [own] : [...new Set(named.length > 0 ? named : otherNames(finding, report, language))];
  const described = [...new Set([...diseases, ...geneDiseasesOf(finding, report)])]
    .slice(0, MAX_DESCRIBED)
    .map((each) => {
      const link =
        each.strength === 'listed'
          ? ''
          : t('report:disease.link', {
              strength: t(`diseases:strength.${each.strength}`).toLowerCase(),
              source: each.claims[0]?.source ?? '',
            });
      const facts = [each.name && each.id, modesOf([each], language), link].filter(Boolean).join(', ');
      return (each.name ?? each.id) + (facts && ` (${facts})`);
    });
  const further =
    names.length > MAX_NAMED ? [t('report:disease.more', { more: names.length - MAX_NAMED })] : [];
  return {
    brief: [...names.slice(0, MAX_NAMED), ...further].join('; '),
    inheritance: modesOf(diseases, language),
    full: described.join('; '),
  };
}
