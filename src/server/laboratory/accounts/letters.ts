// Letters whose link proves that a person can read an address. A token works once, expires, and is kept as a hash.
import { InputError } from '../../../core/errors.js';
import { translator } from '../../../core/i18n/translate.js';
import { now } from '../../platform/clock.js';
import { afterCommit, runChange } from '../../platform/database/change.js';
import type { AnonymousContext, Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireUser, type UserRow } from './queries.js';
import { hashToken, newToken } from './tokens.js';

const LETTERS = {
  confirm: { purpose: 'confirm', parameter: 'email_confirmation_token', hours: 48 },
  reset: { purpose: 'reset', parameter: 'password_reset_token', hours: 2 },
  invite: { purpose: 'reset', parameter: 'password_reset_token', hours: 48 },
} as const;
type Letter = keyof typeof LETTERS;
export type Purpose = (typeof LETTERS)[Letter]['purpose'];

/** Never the request's Host header: whoever asks for a letter could point its link at a site of their own. */
export const siteUrl = ({ config, ownUrl }: Pick<Services, 'config' | 'ownUrl'>): string =>
  (config.VARYA_PUBLIC_URL ?? ownUrl()).replace(/\/$/, '');

/** The link of an earlier letter of the same purpose stops working. */
export async function sendLink(
  context: Pick<Context, 'clock' | 'config' | 'db' | 'language' | 'mail' | 'ownUrl'>,
  letter: Letter,
  userId: number,
  email: string,
): Promise<void> {
  const { purpose, parameter, hours } = LETTERS[letter];
  const token = newToken();
  await runChange(context, async ({ db }) => {
    await db
      .deleteFrom('mailed_tokens')
      .where('user_id', '=', userId)
      .where('purpose', '=', purpose)
      .execute();
    await db
      .insertInto('mailed_tokens')
      .values({
        hash: hashToken(token),
        purpose,
        user_id: userId,
        email,
        expires: now(context, hours * 3_600_000),
      })
      .execute();
  });
  const t = translator(context.language);
  const link = `${siteUrl(context)}/?${parameter}=${token}`;
  const message = {
    to: email,
    subject: t(`mail:${letter}.subject`),
    text: t(`mail:${letter}.text`, { link, hours }),
  };
  afterCommit(context, () => context.mail.send(message));
}

/** Only the address's owner learns that it is registered. */
export function sendAlreadyRegistered(
  context: Pick<Context, 'config' | 'db' | 'language' | 'mail' | 'ownUrl'>,
  email: string,
): void {
  const t = translator(context.language);
  const message = {
    to: email,
    subject: t('mail:exists.subject'),
    text: t('mail:exists.text', { link: siteUrl(context) }),
  };
  afterCommit(context, () => context.mail.send(message));
}

/** Uses a token up, and does what it allows, both or neither. */
export function redeem<Result>(
  context: AnonymousContext,
  purpose: Purpose,
  token: string,
  work: (context: AnonymousContext, user: UserRow, email: string) => Promise<Result>,
): Promise<Result> {
  return runChange(context, async (context) => {
    const { db } = context;
    const used = await db
      .deleteFrom('mailed_tokens')
      .where((eb) => eb.and({ hash: hashToken(token), purpose }))
      .where('expires', '>', now(context))
      .returningAll()
      .executeTakeFirst();
    if (!used) throw new InputError('server:account.badToken');
    // Any other link was for the account as it stood before.
    await db.deleteFrom('mailed_tokens').where('user_id', '=', used.user_id).execute();
    return work(context, await requireUser({ db }, used.user_id), used.email);
  });
}
