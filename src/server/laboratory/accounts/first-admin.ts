import { InputError } from '../../../core/errors.js';
import { runChange } from '../../platform/database/change.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { readSiteSettings } from '../../platform/settings/site-settings.js';
import { generatePassword, hashPassword } from './passwords.js';
import { firstAdmin, requireUser } from './queries.js';
import { insertUser } from './save.js';

/**
 * A server that was started on demand has no terminal to print a password on. Its administrator has none until
 * the settings give one or `varya serve` asks for one.
 */
export async function ensureFirstAdmin(services: Pick<Services, 'db' | 'config' | 'clock'>): Promise<void> {
  const { db, config } = services;
  const { VARYA_ADMIN_EMAIL: email, VARYA_ADMIN_PASSWORD: password } = config;
  const admin = await firstAdmin(db);
  if (!admin) {
    await insertUser(services, { email, password, role: 'admin', first_name: '', last_name: '' }).catch(
      async (error: unknown) => {
        // Another server on the same database was quicker.
        if (!(await firstAdmin(db))) throw error;
      },
    );
  } else if (admin.password_hash === null && password) {
    const password_hash = await hashPassword(password);
    await db
      .updateTable('users')
      .set({ email, folded: email, password_hash })
      .where('id', '=', admin.id)
      .execute();
  }
}

export async function issueAdminPassword(
  context: Pick<Context, 'caller' | 'db'>,
  renew: boolean,
): Promise<{ email: string; password: string | null }> {
  const { id, email, password_hash } = await requireUser(context, context.caller.id);
  if (password_hash !== null && !renew) return { email, password: null };
  if (!(await readSiteSettings(context.db)).local_access)
    throw new InputError('server:account.localAccessOff');
  const password = generatePassword();
  const newHash = await hashPassword(password);
  await runChange(context, async ({ db }) => {
    await db.updateTable('users').set({ password_hash: newHash }).where('id', '=', id).execute();
    await db.deleteFrom('tokens').where('user_id', '=', id).execute();
  });
  return { email, password };
}
