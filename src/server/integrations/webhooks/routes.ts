import type { webhooks } from '../../../core/contract/webhooks.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listDeliveries, listWebhooks } from './queries.js';
import { addWebhook, editWebhook, removeWebhook, renewSecret, resend, sendTest } from './rules.js';
import { deliveryView, webhookView } from './views.js';

export const webhookRoutes: Handlers<typeof webhooks> = {
  async list(context) {
    const rows = await listWebhooks(context);
    return { count: rows.length, results: await Promise.all(rows.map((row) => webhookView(context, row))) };
  },
  create: addWebhook,
  update: editWebhook,
  async remove(context, { id }) {
    await removeWebhook(context, id);
    return {};
  },
  renewSecret: (context, { id }) => renewSecret(context, id),
  test: (context, { id }, { closed }) => sendTest(context, id, closed),
  async deliveries(context, input) {
    const { count, rows } = await listDeliveries(context, input);
    return { count, results: rows.map((row) => deliveryView(row, context.language)) };
  },
  resend: async (context, { id, delivery_ids }) => ({ count: await resend(context, id, delivery_ids) }),
};
