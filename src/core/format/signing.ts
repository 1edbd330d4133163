// How every client words the check before signing.
import type { DraftChange, DraftCheck, DraftPoint, Signer } from '../contract/signing.js';
import type { Translate } from '../i18n/translate.js';
import { EMPTY_VALUE } from './values.js';

export function describeSigner({ name, email, is_local }: Signer, t: Translate): string {
  const signer = name === email ? email : `${name} (${email})`;
  return is_local ? t('signing:localSigner', { signer }) : signer;
}

/** Whose signature this would be, and where it would stand. */
export function describeSigning(check: DraftCheck, t: Translate): string[] {
  const { signer, first_signature: first } = check;
  if (check.is_logged_in_as) return [t('signing:loggedInAs', { signer: describeSigner(signer, t) })];
  const own = t('signing:signingAs', { signer: describeSigner(signer, t) });
  if (!first) return check.needs_second_reviewer ? [own, t('signing:needsSecond')] : [own];
  const status = t(`signing:statusName.${first.status}`);
  return [own, t('signing:firstSigned', { signer: describeSigner(first, t), status })];
}

export function describeAnswer({ answer }: DraftPoint, t: Translate): string {
  if (!answer) return '';
  const parts = [
    answer.filled_by && t('signing:printed.filled', { method: answer.filled_by }),
    answer.reason && t('signing:printed.reason', { reason: answer.reason }),
  ];
  return `${parts.filter(Boolean).join('. ')} (${answer.author})`;
}

export function describeChange({ what, earlier, later }: DraftChange, cut = (text: string) => text): string {
  const quoted = (text: string | null) => (text === null ? EMPTY_VALUE : `“${cut(text)}”`);
  return `${what}: ${quoted(earlier)} → ${quoted(later)}`;
}

/** Someone who has not read the draft has no earlier state of it to compare with. */
export const changesHeading = ({ is_unread }: DraftCheck): 'unread' | 'changes' =>
  is_unread ? 'unread' : 'changes';

export function describeChanges({ changes, is_unread }: DraftCheck): string[] {
  return changes.map((change) =>
    is_unread && change.earlier === null ? `${change.what}: “${change.later}”` : describeChange(change),
  );
}

export function describeFinding(finding: DraftCheck['findings'][number]): string {
  return [finding.name, finding.genotype, finding.classification, finding.remarks]
    .filter(Boolean)
    .join(' · ');
}

/** `settled` is a limitation that has its reason. */
export const stateOf = ({ level, is_open }: DraftPoint): DraftPoint['level'] | 'settled' =>
  level === 'limitation' && !is_open ? 'settled' : level;

export function describeFitting({ fitting_statuses }: DraftCheck, t: Translate): string {
  const statuses = fitting_statuses.map((status) => t(`signing:statusName.${status}`)).join(' / ');
  return statuses && t('signing:fitting', { statuses });
}
