import { DAY_MS, now } from '../../platform/clock.js';
import { toJson } from '../../platform/database/values.js';
import { leaseMs } from '../../platform/jobs/queue.js';
import type { Services } from '../../platform/services.js';
import { postEvent, type Answer } from './post.js';
import type { DeliveryRow, WebhookRow } from './queries.js';

declare module '../../platform/services.js' {
  interface Services {
    webhooks: WebhookSender;
  }
}

const POLL_MS = 2000;
/** What an attempt that is under way is given when the server stops. */
const GRACE_MS = 3000;
/** After the first failure, the second, and so on. The last is repeated for as long as it takes: no event is given up. */
const RETRY_SECONDS = [5, 30, 120, 600, 1800, 3600];
const GONE = 410;

function retryDelayMs(attempts: number, { retryAfterMs = 0 }: Answer): number {
  const seconds = RETRY_SECONDS[Math.min(attempts, RETRY_SECONDS.length) - 1]!;
  // Spread, so that what failed together does not come back together.
  return Math.max(seconds * 1000 * (1 + Math.random() / 10), Math.min(retryAfterMs, DAY_MS));
}

/** Sends what is due. Each webhook has a line of its own, so a receiver that hangs delays no other. */
export class WebhookSender {
  private readonly lines = new Map<number, Promise<void>>();
  private readonly rounds = new Set<Promise<void>>();
  private readonly cutOff = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private isStopping = false;

  constructor(private readonly services: () => Services) {}

  start(): void {
    this.timer = setInterval(() => void this.sendDue(), POLL_MS);
    void this.sendDue();
  }

  /** What has not been sent by then stays in the database, for the next server. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    const deadline = setTimeout(() => this.cutOff.abort(), GRACE_MS);
    // A server that was started for one command stops just as that command's last event is written.
    await this.sendDue();
    this.isStopping = true;
    await Promise.all(this.rounds);
    clearTimeout(deadline);
  }

  /** Resolves when nothing is due any more. It never fails: what went wrong is logged, and tried again. */
  sendDue(): Promise<void> {
    if (this.isStopping) return Promise.resolve();
    const round = this.openLines()
      .catch((error: unknown) => this.logFault(error))
      .finally(() => this.rounds.delete(round));
    this.rounds.add(round);
    return round;
  }

  private logFault(error: unknown): void {
    this.services().log.error({ err: error }, 'Could not send webhooks');
  }

  private dueDeliveries() {
    const services = this.services();
    return services.db
      .selectFrom('webhook_deliveries')
      .where('next_attempt', '<=', now(services))
      .where(
        'webhook_id',
        'in',
        services.db.selectFrom('webhooks').select('id').where('paused_by', 'is', null),
      );
  }

  private async openLines(): Promise<void> {
    for (const { webhook_id: id } of await this.dueDeliveries().select('webhook_id').distinct().execute()) {
      if (this.lines.has(id)) continue;
      const line = this.sendAll(id).catch((error: unknown) => this.logFault(error));
      this.lines.set(
        id,
        line.finally(() => this.lines.delete(id)),
      );
    }
    await Promise.all(this.lines.values());
  }

  private async sendAll(webhookId: number): Promise<void> {
    const { db } = this.services();
    while (!this.cutOff.signal.aborted) {
      const due = await this.dueDeliveries()
        .selectAll()
        .where('webhook_id', '=', webhookId)
        .orderBy('next_attempt')
        .orderBy('id')
        .limit(1)
        .executeTakeFirst();
      const webhook =
        due && (await db.selectFrom('webhooks').selectAll().where('id', '=', webhookId).executeTakeFirst());
      if (!webhook) return;
      await this.attempt(webhook, due);
    }
  }

  private async attempt(webhook: WebhookRow, delivery: DeliveryRow): Promise<void> {
    const services = this.services();
    const { db } = services;
    const attempts = delivery.attempts + 1;
    const lease = now(services, leaseMs(services));
    const row = db.updateTable('webhook_deliveries').where('id', '=', delivery.id);
    // Of two servers, one wins this update.
    const claimed = await row
      .set({ attempts, next_attempt: lease })
      .where('attempts', '=', delivery.attempts)
      .returning('id')
      .executeTakeFirst();
    if (!claimed) return;

    const answer = await postEvent(services, webhook, delivery, this.cutOff.signal);
    if (!answer.problem) {
      await row.set({ delivered: now(services), next_attempt: null, problem: null }).execute();
      return;
    }
    const isCutOff = this.cutOff.signal.aborted;
    await row
      .set({ next_attempt: now(services, isCutOff ? 0 : retryDelayMs(attempts, answer)) })
      .$if(!isCutOff, (update) => update.set({ problem: toJson(answer.problem!) }))
      .where('next_attempt', '=', lease)
      .execute();
    if (answer.status === GONE)
      await db.updateTable('webhooks').set({ paused_by: 'gone' }).where('id', '=', webhook.id).execute();
    if (!isCutOff)
      services.log.warn(
        { webhook: webhook.id, attempts, status: answer.status },
        'A webhook was not accepted',
      );
  }
}
