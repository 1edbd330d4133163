import type { Case } from '../contract/work.js';
import type { Translate } from '../i18n/translate.js';
import { formatDate } from './values.js';

/** For `utc_offset`: a case is overdue by the day where its reader is. */
export const ownDay = (): { utc_offset: number } => ({ utc_offset: -new Date().getTimezoneOffset() });

export function dueText({ due_date, is_overdue }: Case, t: Translate): string {
  return is_overdue ? t('work:overdueSince', { date: formatDate(due_date) }) : formatDate(due_date);
}

/** What a case's state leaves unsaid. */
export function caseRemark({ first_signer, task, state }: Case, t: Translate): string | undefined {
  if (first_signer) return t('work:signedBy', { name: first_signer.name });
  if (!task?.error || state === 'signed') return undefined;
  return state === 'failed' ? task.error.detail : t('work:laterFailure', { detail: task.error.detail });
}
