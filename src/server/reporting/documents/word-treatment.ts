import { formatFraction, formatNumber } from '../../../core/format/values.js';
import { translator, type Language, type Translate } from '../../../core/i18n/translate.js';
import { wordTherapy } from '../../review/classification/word-therapies.js';
import type { ReportContent } from '../drafts/content.js';
import type { JudgedPlace } from '../drafts/wild-type.js';
import type { ReportText } from './fields.js';

type TreatmentText = Pick<
  ReportText,
  'therapies' | 'therapies_note' | 'wild_type' | 'wild_type_note' | 'not_wild_type'
>;

const NOTHING: TreatmentText = {
  therapies: [],
  therapies_note: '',
  wild_type: [],
  wild_type_note: '',
  not_wild_type: '',
};

const placeName = ({ kind, name }: JudgedPlace, t: Translate) => t(`knowledge:place.${kind}`, { name });

/** `KRAS (G12, Q61); NRAS (exon 2)`. */
function byGene(places: JudgedPlace[], t: Translate): string {
  return [...new Set(places.map(({ gene }) => gene))]
    .map(
      (gene) =>
        `${gene} (${places.flatMap((place) => (place.gene === gene ? placeName(place, t) : [])).join(', ')})`,
    )
    .join('; ');
}

export function wordTreatment(
  { treatment, signing, panel }: ReportContent,
  language: Language,
): TreatmentText {
  if (!treatment || signing?.status === 'error') return NOTHING;
  const t = translator(language);
  const { release, findings, places } = treatment;
  const interprets = panel.variants_clinical_interpretation && findings.length > 0;
  const therapies = (interprets ? findings : []).flatMap(({ name, therapies }) =>
    therapies.map((therapy) => ({ finding: name, ...wordTherapy(therapy, language) })),
  );
  const wild_type = places.flatMap(({ wildType, ...place }) =>
    wildType
      ? {
          gene: place.gene,
          place: placeName({ ...place, wildType }, t),
          depth: formatNumber(wildType.depth, language),
          detection_limit: formatFraction(wildType.limit, language),
        }
      : [],
  );
  const others = places.filter(({ wildType }) => !wildType);
  return {
    therapies,
    therapies_note: interprets
      ? t(`knowledge:report.${therapies.length > 0 ? 'therapies' : 'noTherapies'}`, { release })
      : '',
    wild_type,
    wild_type_note: wild_type.length > 0 ? t('knowledge:report.wildType') : '',
    not_wild_type: others.length > 0 ? t('knowledge:report.notWildType', { places: byGene(others, t) }) : '',
  };
}

/** For a template that has no place for them. */
export function treatmentLines(
  text: ReportText,
  isSeen: (...parts: string[]) => boolean,
): Record<'therapies' | 'wild_type' | 'not_wild_type', string[]> {
  const unseen = (line: string) => (isSeen(line) ? [] : [line]);
  const therapies = text.therapies.filter(({ therapy, response }) => !isSeen(therapy, response));
  const places = text.wild_type.filter(
    ({ gene, place, detection_limit }) => !isSeen(gene, place, detection_limit),
  );
  return {
    therapies: [...therapies.map((row) => Object.values(row).join('; ')), ...unseen(text.therapies_note)],
    wild_type: [
      ...places.map(({ gene, place, detection_limit }) => `${gene} ${place}: ${detection_limit}`),
      ...unseen(text.wild_type_note),
    ],
    not_wild_type: unseen(text.not_wild_type),
  };
}
