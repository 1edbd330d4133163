import type { Alert } from '../contract/alerts.js';
import type { Translate } from '../i18n/translate.js';
import { formatDate } from './values.js';

/** What has become of an alert: its review, and whatever has ended it. Empty while it is open. */
export function alertOutcome({ dismissed, answered, withdrawn }: Alert, t: Translate): string {
  return [
    dismissed && `${formatDate(dismissed.at)} ${dismissed.user} ${dismissed.note}`.trim(),
    withdrawn && t('review:alert.withdrawn'),
    answered && t('review:alert.answered', { version: answered.version }),
  ]
    .filter(Boolean)
    .join('; ');
}
