// The symmetric scheme of Standard Webhooks, so that its libraries can verify what is sent.
import { createHmac, randomBytes, randomUUID } from 'node:crypto';

const SECRET_PREFIX = 'whsec_';

export const newSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

/** Random, since a row's id could come again after a restore, and a receiver would drop the event as a repeat. */
export const newEventId = (): string => `msg_${randomUUID().replaceAll('-', '')}`;

export function signedHeaders(
  secret: string,
  eventId: string,
  body: string,
  nowMs: number,
): Record<string, string> {
  const timestamp = String(Math.floor(nowMs / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${eventId}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': eventId, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}
