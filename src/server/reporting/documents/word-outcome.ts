// The result in a sentence, and what limits it.
import { answerSubject } from '../../../core/format/variant-answer.js';
import { translate, translator, type Language } from '../../../core/i18n/translate.js';
import type { ReportContent } from '../drafts/content.js';
import { findingName, type Finding, isGermline } from '../drafts/finding.js';
import { recurringVariants } from '../drafts/followed.js';
import { answerTo, bearsOn, type Point } from '../drafts/point.js';
import { weighFindings } from '../drafts/weigh.js';
import type { ReportText } from './fields.js';
import { wordFinding } from './word-findings.js';

const MAX_PLACES_NAMED = 8;
const MAX_FINDINGS_NAMED = 4;

export function printedPoints({ points, signing }: ReportContent): Point[] {
  return points.filter(
    (point) => point.level !== 'contradiction' && point.printed !== null && bearsOn(point, signing?.status),
  );
}

export function genesFilledBy({ points, notes }: ReportContent): string {
  const point = points.find(({ kind }) => kind === 'genes');
  return (point && answerTo(point, notes.answers)?.filled_by) ?? '';
}

const withStop = (text: string) => (/[.!?…]$/.test(text) ? text : `${text}.`);

export function wordLimitations(report: ReportContent, language: Language): ReportText['limitations'] {
  const t = translator(language);
  return printedPoints(report).map((point) => {
    const answer = answerTo(point, report.notes.answers);
    const isUnanswered = point.level === 'limitation' && !answer;
    const sentences = [
      translate(language, isUnanswered ? point.text : (point.printed ?? point.text)),
      answer?.filled_by && withStop(t('signing:printed.filled', { method: answer.filled_by })),
      answer?.reason && withStop(t('signing:printed.reason', { reason: answer.reason })),
      isUnanswered && t('signing:printed.unanswered'),
    ];
    return { text: sentences.filter(Boolean).join(' ') };
  });
}

/** What was found, gene by gene, each with its diseases. */
function foundText(findings: Finding[], report: ReportContent, language: Language): string {
  const t = translator(language);
  const byDisease = new Map<string, string[]>();
  for (const finding of findings.slice(0, MAX_FINDINGS_NAMED)) {
    const { zygosity, classification, disease, inheritance } = wordFinding(finding, report, language);
    const facts = [zygosity, classification && classification[0]!.toLowerCase() + classification.slice(1)]
      .filter(Boolean)
      .join(', ');
    const link =
      disease &&
      t('report:outcome.linked', { disease: inheritance ? `${disease} (${inheritance})` : disease });
    byDisease.set(link, [...(byDisease.get(link) ?? []), findingName(finding) + (facts && ` (${facts})`)]);
  }
  const clauses = [...byDisease].map(([link, names]) => [names.join(', '), link].filter(Boolean).join(', '));
  const more = findings.length - MAX_FINDINGS_NAMED;
  return [...clauses, ...(more > 0 ? [t('report:disease.more', { more })] : [])].join('; ');
}

function familialSentences({ familial }: ReportContent, language: Language): string[] {
  return (['present', 'absent'] as const).flatMap((state) => {
    const variants = familial
      .filter((answer) => answer.state === state)
      .map(answerSubject)
      .join(', ');
    return variants ? translator(language)(`report:outcome.familial.${state}`, { variants }) : [];
  });
}

export function wordOutcome(report: ReportContent, language: Language): string {
  const t = translator(language);
  const status = report.signing?.status ?? 'open';
  if (status === 'open' || status === 'error') return t(`report:outcome.${status}`);

  const limiting = printedPoints(report).filter(
    (point) =>
      (point.qualifies ?? point.level === 'limitation') && !answerTo(point, report.notes.answers)?.filled_by,
  );
  const places = limiting.flatMap(({ unassessed }) => (unassessed ? translate(language, unassessed) : []));
  const named = [...new Set(places)];
  const { pathogenic, uncertain, carried, secondary } = weighFindings(report);
  const recurring = recurringVariants(report).map(({ name }) => name);
  const germline = secondary.filter((finding) => isGermline(finding, report.sample.type_vc));
  const unrelated = secondary.filter((finding) => !germline.includes(finding));
  const names = (findings: Finding[]) => ({ findings: findings.map(findingName).join(', ') });
  const beside = carried.length > 0 ? 'carrier' : secondary.length > 0 ? 'secondary' : status;
  const lead = status === 'negative' ? beside : pathogenic.length > 0 ? 'found' : status;
  const found = foundText(status === 'positive' ? pathogenic : uncertain, report, language);
  const unanswered = limiting
    .filter(({ kind }) => kind === 'familial_unassessed')
    .map(({ subject }) => subject);
  const sentences = [
    unanswered.length > 0 && t('report:outcome.familial.unanswered', { variants: unanswered.join(', ') }),
    t(`report:${limiting.length > 0 ? 'limitedOutcome' : 'outcome'}.${lead}`, { found }),
    status === 'vus' && found && t('report:outcome.uncertain', { found }),
    ...familialSentences(report, language),
    carried.length > 0 && t('report:outcome.carries', names(carried)),
    recurring.length > 0 && t('series:outcome', { variants: recurring.join(', ') }),
    germline.length > 0 && t('pairs:report.alsoInherited', names(germline)),
    unrelated.length > 0 && t('report:outcome.alsoFound', names(unrelated)),
    status !== 'positive' && report.measured?.gaps === null && t('report:outcome.imported'),
    named.length > 0 &&
      t('report:outcome.notAssessed', {
        places: [...named.slice(0, MAX_PLACES_NAMED), ...(named.length > MAX_PLACES_NAMED ? ['…'] : [])].join(
          '; ',
        ),
      }),
  ];
  return sentences.filter(Boolean).join(' ');
}
