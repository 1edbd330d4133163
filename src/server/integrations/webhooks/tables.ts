import type { Generated } from 'kysely';
import type { PauseCause, WebhookEvent } from '../../../core/contract/webhooks.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    webhooks: {
      id: Generated<number>;
      name: string;
      url: string;
      /** Sealed with the server's key. */
      secret: string;
      events: Json<WebhookEvent[]>;
      /** Empty is every project. */
      project_ids: Json<number[]>;
      paused_by: PauseCause | null;
      created: string;
    };
    /** One event for one webhook. It holds only ids, so a purge leaves it. */
    webhook_deliveries: {
      id: Generated<number>;
      webhook_id: number;
      event_id: string;
      /** The very text that every attempt signs and sends. */
      body: Json<{ type: string; timestamp: string; data: Record<string, unknown> }>;
      attempts: Generated<number>;
      /** Null once it is accepted. An attempt first moves it on, which keeps other servers off and outlasts a crash. */
      next_attempt: string | null;
      problem: Json<Message> | null;
      delivered: string | null;
      created: string;
    };
  }
}
