// A worksheet's points, as the clients word and list them.
import type { Worksheet } from '../contract/classification.js';
import { translator, type Language } from '../i18n/translate.js';
import { printPoints } from '../variants/cnv-criteria.js';

type Points = NonNullable<Worksheet['cnv']>;

/** The lines that apply or that a reviewer has decided. */
export function countedLines({ criteria }: Points): { code: string; points: number; evidence: string }[] {
  return criteria
    .filter(({ decided, suggested }) => decided ?? suggested.state === 'met')
    .map(({ code, title, decided, suggested }) => ({
      code,
      points: (decided ?? suggested).score ?? 0,
      evidence: decided?.comment || (decided && suggested.state !== 'met' ? title : suggested.evidence),
    }));
}

export function suggestedByPoints({ suggested_class, points }: Points, language: Language): string {
  const t = translator(language);
  return t('acmg:cnv.sum', { name: t(`mutations:class.${suggested_class}`), points: printPoints(points) });
}

export function suggestedOncogenicity(
  { suggested_class, points }: NonNullable<Worksheet['oncogenicity']>,
  language: Language,
): string {
  const t = translator(language);
  return t('acmg:oncogenicity.sum', { name: t(`acmg:oncogenicity.class.${suggested_class}`), points });
}

export const THERAPY_FIELDS = [
  'therapy',
  'response',
  'level',
  'tumour_type',
  'filed_under',
  'source',
] as const;
