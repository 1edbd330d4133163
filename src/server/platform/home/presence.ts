import { randomBytes } from 'node:crypto';
import { PassThrough, type Readable } from 'node:stream';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { HttpError } from '../errors.js';
import type { Services } from '../services.js';

declare module '../services.js' {
  interface Services {
    presence: Presence;
  }
}

/** For the command that started the server to attach, in case it dies first. */
const FIRST_CLIENT_MS = 20_000;
/** Well inside the SDK's timeout, so that a hold is never taken for a dead connection. */
const HEARTBEAT_MS = 20_000;

/** Knows which local commands are attached, and when a server that was started on demand may stop. */
export class Presence {
  /** Written to the home, which only its owner can read. It dies with this process. */
  readonly ownerToken = randomBytes(32).toString('base64url');
  readonly idle: Promise<void>;
  private readonly holds = new Map<string, PassThrough>();
  private readonly cleanups: (() => void)[] = [];
  private becomeIdle = (): void => undefined;
  private isAwaitingFirstClient = true;
  private isStopping = false;

  constructor(
    private readonly services: () => Services,
    private readonly isOnDemand: boolean,
  ) {
    this.idle = new Promise((resolve) => (this.becomeIdle = resolve));
  }

  start(): void {
    const heartbeat = setInterval(() => this.holds.forEach((hold) => hold.write('\n')), HEARTBEAT_MS);
    const firstClient = setTimeout(() => {
      this.isAwaitingFirstClient = false;
      this.checkSoon();
    }, FIRST_CLIENT_MS);
    this.cleanups.push(
      () => clearInterval(heartbeat),
      () => clearTimeout(firstClient),
      this.services().jobs.onChange(() => this.checkSoon()),
    );
  }

  stop(): void {
    this.isStopping = true;
    for (const cleanup of this.cleanups) cleanup();
    for (const hold of this.holds.values()) hold.end();
  }

  /** The hold lasts until it is released or its connection closes, so a killed command lets go too. */
  hold(client: string, closed: AbortSignal): Readable {
    if (this.isStopping) throw new HttpError(409, 'server:home.stopping');
    const hold = new PassThrough();
    hold.write('\n');
    this.isAwaitingFirstClient = false;
    this.holds.set(client, hold);
    const letGo = () => {
      if (this.holds.delete(client)) this.checkSoon();
    };
    if (closed.aborted) letGo();
    else closed.addEventListener('abort', letGo);
    return hold;
  }

  /** Resolves with whether the server now stops. It does so once `answered` says that the reply has gone. */
  async release(client: string, answered: AbortSignal): Promise<boolean> {
    this.holds.get(client)?.end();
    this.holds.delete(client);
    if (!(await this.claimStop())) return false;
    if (answered.aborted) this.becomeIdle();
    else answered.addEventListener('abort', this.becomeIdle);
    return true;
  }

  private checkSoon(): void {
    this.claimStop().then(
      (mayStop) => mayStop && this.becomeIdle(),
      (error: unknown) =>
        this.services().log.error({ err: error }, 'Could not tell whether the server is idle'),
    );
  }

  private async claimStop(): Promise<boolean> {
    const isWanted = () =>
      !this.isOnDemand || this.isStopping || this.isAwaitingFirstClient || this.holds.size > 0;
    if (isWanted()) return false;
    const job = await this.services()
      .db.selectFrom('jobs')
      .select('id')
      .where('status', 'in', ACTIVE_TASK_STATUSES)
      .limit(1)
      .executeTakeFirst();
    // A client may have attached during the query.
    if (job || isWanted()) return false;
    this.isStopping = true;
    return true;
  }
}
