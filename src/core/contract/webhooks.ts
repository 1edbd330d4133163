import { z } from 'zod';
import { byId, id, ids, listQuery, moment, name, nothing, pageOf } from './common.js';
import { wasField } from './edits.js';
import { ADMINS, type EndpointGroup } from './endpoint.js';

export const WEBHOOK_EVENTS = [
  'sample.analysed',
  'sample.failed',
  'report.signed',
  'report.amended',
] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** `gone` is the receiver's answer 410, and `restore` a restored backup. */
export const PAUSE_CAUSES = ['administrator', 'gone', 'restore'] as const;
export type PauseCause = (typeof PAUSE_CAUSES)[number];

export const webhookSchema = z.object({
  id,
  name: z.string(),
  url: z.string(),
  events: z.array(z.enum(WEBHOOK_EVENTS)),
  /** Empty is every project. */
  project_ids: z.array(id),
  /** Its events are kept meanwhile, and sent when it is resumed. */
  is_paused: z.boolean(),
  paused_by: z.enum(PAUSE_CAUSES).nullable(),
  /** The events that its receiver has yet to accept. */
  waiting_count: z.int(),
  /** Why the oldest of those that have been tried was not accepted. */
  problem: z.string().nullable(),
  created: moment,
});
export type Webhook = z.output<typeof webhookSchema>;

export const DELIVERY_STATUSES = ['waiting', 'delivered'] as const;

export const deliverySchema = z.object({
  id,
  webhook_id: id,
  /** The `webhook-id` header, which is the same in every attempt. */
  event_id: z.string(),
  type: z.string(),
  data: z.record(z.string(), z.unknown()),
  status: z.enum(DELIVERY_STATUSES),
  attempts: z.int(),
  /** Why the last attempt failed. */
  problem: z.string().nullable(),
  next_attempt: moment.nullable(),
  delivered: moment.nullable(),
  created: moment,
});
export type Delivery = z.output<typeof deliverySchema>;

const url = z.url({ protocol: /^https?$/ }).max(2000);
const events = z.array(z.enum(WEBHOOK_EVENTS)).min(1).max(WEBHOOK_EVENTS.length);
const project_ids = z.array(id).max(1000);
const withSecret = webhookSchema.extend({ secret: z.string() });

export const webhooks = {
  list: {
    method: 'GET',
    path: 'webhooks/',
    summary: 'The addresses that are told of events',
    access: ADMINS,
    input: nothing,
    output: pageOf(webhookSchema),
  },
  create: {
    method: 'POST',
    path: 'webhooks/',
    summary: 'Add an address. Its signing secret is shown only in this reply',
    access: ADMINS,
    input: z.object({
      name,
      url,
      events: events.default([...WEBHOOK_EVENTS]),
      project_ids: project_ids.default([]),
    }),
    output: withSecret,
  },
  update: {
    method: 'PATCH',
    path: 'webhooks/{id}/',
    summary: 'Edit, pause or resume a webhook',
    access: ADMINS,
    repeatable: true,
    input: z
      .object({ name, url, events, project_ids, is_paused: z.boolean(), ...wasField })
      .partial()
      .extend({ id }),
    output: webhookSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'webhooks/{id}/',
    summary: 'Delete a webhook, with the events that wait for it',
    access: ADMINS,
    input: byId,
    output: nothing,
  },
  renewSecret: {
    method: 'POST',
    path: 'webhooks/{id}/secret/',
    summary: 'Replace the signing secret. The new one is shown only in this reply',
    access: ADMINS,
    input: byId,
    output: withSecret,
  },
  test: {
    method: 'POST',
    path: 'webhooks/{id}/test/',
    summary: 'Send one `webhook.test` event now, and say how the receiver answered',
    access: ADMINS,
    input: byId,
    output: z.object({ ok: z.boolean(), problem: z.string().nullable() }),
  },
  deliveries: {
    method: 'GET',
    path: 'webhooks/{id}/deliveries/',
    summary: "A webhook's events, and what became of each",
    access: ADMINS,
    input: listQuery(['id'])
      .omit({ search: true })
      .extend({ id, status: z.enum(DELIVERY_STATUSES).optional() }),
    output: pageOf(deliverySchema),
  },
  resend: {
    method: 'POST',
    path: 'webhooks/{id}/resend/',
    summary: 'Send these deliveries again now, or with none named all that wait',
    access: ADMINS,
    repeatable: true,
    input: byId.extend({ delivery_ids: ids.optional() }),
    output: z.object({ count: z.int() }),
  },
} as const satisfies EndpointGroup;
