// What the report says of the patient's choice, and of the genes that it opened or closed.
import { translator, type Language } from '../../../core/i18n/translate.js';
import { SECONDARY_LIST } from '../../../genomics/secondary/list.js';
import type { Measured, ReportContent } from '../drafts/content.js';

function searchSentences({ secondary, gaps }: Measured, language: Language): string[] {
  const t = translator(language);
  const { genes, unassessed } = secondary;
  const sought = genes.filter((gene) => !unassessed.includes(gene));
  const list = SECONDARY_LIST;
  if (sought.length === 0) return [t('secondary:notice.notSought')];
  return [
    t(`secondary:notice.${gaps ? 'sought' : 'soughtInCalls'}`, { list, genes: sought.length }),
    ...(unassessed.length > 0 ? [t('secondary:notice.unassessed', { genes: unassessed.join(', ') })] : []),
  ];
}

export function wordSecondaryNotice(
  { notes, measured, signing, sample }: ReportContent,
  language: Language,
): string {
  const t = translator(language);
  if (signing?.status === 'error') return '';
  const isPair = measured?.analysis.is_paired === 1;
  if (notes.consent === 'not_asked')
    return t(isPair ? 'pairs:report.noConsent' : 'report:secondary.noConsent');
  if (notes.consent === 'declined') {
    const genes = measured?.secondary.genes.join(', ');
    const hidden = genes ? [t('secondary:notice.hidden', { genes })] : [];
    return [t(`secondary:notice.${isPair ? 'declinedPair' : 'declined'}`), ...hidden].join(' ');
  }
  const note = notes.secondary_consent;
  const consent =
    note === null
      ? t('secondary:notice.given')
      : `${t('report:secondary.consent', { consent: note.replace(/\.$/, '') })}.`;
  return [
    consent,
    ...(measured && sample.type_vc === 'germ' ? searchSentences(measured, language) : []),
  ].join(' ');
}
