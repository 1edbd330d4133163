import { MAX_KEPT_DAYS, type RetentionPreview } from '../contract/disk.js';
import type { Sample } from '../contract/samples.js';
import { InputError } from '../errors.js';
import { translate, translator, type Language, type Message, type Translate } from '../i18n/translate.js';
import { formatBytes, formatDate } from './values.js';

export const removedReadsMessage = (name: string, removed: string): Message => ({
  key: 'disk:removed.alignments',
  params: { name, date: formatDate(removed) },
});

export function removedReadsNotice({ name, result }: Sample, t: Translate): string | undefined {
  if (!result?.reads_removed) return undefined;
  const { key, params } = removedReadsMessage(name, result.reads_removed);
  return t(key, params);
}

export const describeRetention = (days: number | null, t: Translate): string =>
  days === null ? t('disk:retention.forever') : t('disk:retention.limited', { days });

/** What a person must know before they agree to a period. */
export function describePreview(preview: RetentionPreview, language: Language): string[] {
  const t = translator(language);
  const { samples, upload_size, alignment_size, held_samples, unmeasured } = preview;
  const sizes = {
    size: formatBytes(upload_size + alignment_size, language),
    uploads: formatBytes(upload_size, language),
    alignments: formatBytes(alignment_size, language),
  };
  return [
    samples > 0 ? t('disk:preview.some', { samples, ...sizes }) : t('disk:preview.none'),
    ...(held_samples > 0 ? [t('disk:preview.held', { samples: held_samples })] : []),
    ...(unmeasured > 0 ? [t('disk:unmeasured', { results: unmeasured })] : []),
    t('disk:preview.stays'),
  ];
}

/** A number of days as it was typed. Null is for ever. */
export function parseKeptDays(text: string): number | null {
  const typed = text.trim().toLowerCase();
  if (typed === 'forever' || typed === translate('ru', { key: 'disk:retention.word' })) return null;
  if (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= MAX_KEPT_DAYS) return Number(typed);
  throw new InputError('disk:retention.bad', { given: text, max: MAX_KEPT_DAYS });
}
