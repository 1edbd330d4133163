// A gene's diseases, an expert panel's verdict and the rules in force, as the clients word them.
import type { PanelVerdict, Worksheet } from '../contract/classification.js';
import type { GeneDisease } from '../contract/gene-diseases.js';
import { translator, type Language } from '../i18n/translate.js';
import { formatDate } from './values.js';

export function wordDisease(
  { id, name, inheritance, strength, claims }: GeneDisease,
  language: Language,
): Record<'disease' | 'inheritance' | 'strength' | 'sources', string> {
  const t = translator(language);
  // A source that says otherwise is named with what it says.
  const sources = claims.map((claim) => {
    const who = (claim.source === 'GenCC' && claim.submitter) || claim.source;
    const differs = claim.strength !== strength && claim.strength !== 'listed';
    return differs ? `${who} (${t(`diseases:strength.${claim.strength}`)})` : who;
  });
  return {
    disease: name ? `${name} (${id})` : id,
    inheritance: inheritance.map((mode) => t(`diseases:mode.${mode}`)).join(', '),
    strength: t(`diseases:strength.${strength}`),
    sources: [...new Set(sources)].join(', '),
  };
}

/** What stands in place of the diseases where there are none to show. */
export function noDiseases(diseases: Worksheet['diseases'], language: Language): string | undefined {
  return diseases?.length
    ? undefined
    : translator(language)(diseases ? 'diseases:none' : 'diseases:notLoaded');
}

export function verdictHeading({ panel, pathogen_class }: PanelVerdict, language: Language): string {
  const t = translator(language);
  return `${panel}: ${t(`mutations:class.${pathogen_class}`)}`;
}

export function verdictPairs(verdict: PanelVerdict, language: Language): [label: string, value: string][] {
  const fields = {
    disease: [verdict.disease, verdict.inheritance].filter(Boolean).join('; '),
    approved: verdict.approved && formatDate(`${verdict.approved}T12:00`),
    met: verdict.criteria.map(({ name }) => name).join(', '),
    notMet: verdict.not_met.join(', '),
    summary: verdict.summary,
    pubmed: verdict.pubmed.join(', '),
  };
  return Object.entries(fields).flatMap(([field, value]) =>
    value ? [[translator(language)(`acmg:panel.${field}`), value]] : [],
  );
}

export function wordRuleSet(
  { rule_set, rule_set_disease }: NonNullable<Worksheet['acmg']>,
  language: Language,
): string {
  const params = { name: rule_set, disease: rule_set_disease ?? '' };
  return translator(language)(rule_set_disease ? 'acmg:ruleSetFor' : 'acmg:ruleSet', params);
}

/** The class as a person sees it on the worksheet, for `was`. One in dispute has not been decided. */
export const classSeen = ({ classified, disputed }: Worksheet): { pathogen_class: string } => ({
  pathogen_class: classified && !disputed.includes('pathogen_class') ? classified.pathogen_class : 'NOCLASS',
});
