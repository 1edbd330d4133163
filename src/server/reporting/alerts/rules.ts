import type { alerts } from '../../../core/contract/alerts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { authorOf } from '../../laboratory/accounts/authorship.js';
import { now } from '../../platform/clock.js';
import { toJson } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { withheldVariants } from '../../review/decisions/withheld.js';
import { visibleAlerts } from './queries.js';
import { alertView } from './views.js';

export async function dismissAlert(
  context: Scope & Pick<Context, 'clock' | 'language'>,
  { id, dismissed: isDismissed, note }: ParsedInputOf<typeof alerts.dismiss>,
): Promise<ReplyOf<typeof alerts.dismiss>> {
  const row = await visibleAlerts(context).where('alerts.id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:alert.notFound', id);
  if (row.answer_version !== null)
    throw new HttpError(409, 'review:alert.isAnswered', { id, version: row.answer_version });
  const dismissed = isDismissed ? toJson({ user: await authorOf(context), at: now(context), note }) : null;
  context.accessed.samples.set(row.sample_id, row.project_id);
  await context.db.updateTable('alerts').set({ dismissed }).where('id', '=', id).execute();
  return alertView(context, { ...row, dismissed }, await withheldVariants(context.db, [row.sample_id]));
}
