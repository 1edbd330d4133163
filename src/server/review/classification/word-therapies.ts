import type { TherapyText } from '../../../core/contract/classification.js';
import { EMPTY_VALUE } from '../../../core/format/values.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import type { Therapy } from '../../../genomics/classification/therapies.js';
import { printNeeds } from '../../../genomics/classification/tumour-evidence.js';

const MOST_SOURCES = 3;

function firstOf(prefix: string, ids: string[]): string {
  const distinct = [...new Set(ids)];
  const more = distinct.length > MOST_SOURCES ? ', …' : '';
  return distinct.length > 0 ? `${prefix} ${distinct.slice(0, MOST_SOURCES).join(', ')}${more}` : '';
}

export function wordTherapy(therapy: Therapy, language: Language): TherapyText {
  const t = translator(language);
  const { disease, relation, presumes, isDisputed, exceptions } = therapy;
  const remarks = [
    presumes.length > 0 && t('knowledge:therapy.presumes', { names: printNeeds(presumes) }),
    exceptions.length > 0 && t('knowledge:therapy.exception', { names: exceptions.join(', ') }),
    isDisputed && t('knowledge:therapy.disputed'),
  ];
  return {
    therapy: therapy.therapy,
    response: [t(`knowledge:response.${therapy.response}`), ...remarks].filter(Boolean).join('; '),
    level: therapy.level,
    tumour_type: t(`knowledge:relation.${relation}`, { disease: disease || EMPTY_VALUE }),
    filed_under: therapy.basis ?? EMPTY_VALUE,
    source: [firstOf('CIViC EID', therapy.evidenceIds) || 'CIViC', firstOf('PMID', therapy.pubmedIds)]
      .filter(Boolean)
      .join('; '),
  };
}
