// The trail is written for every endpoint from the contract, so a new one is audited without asking for it.
import type { AuditAction } from '../../../core/contract/audit.js';
import type { Endpoint } from '../../../core/contract/endpoint.js';
import { AccessedRecords, type Subject } from '../accessed-records.js';
import type { Caller } from '../caller.js';
import { now } from '../clock.js';
import { runChange } from '../database/change.js';
import { engineOf, type Database } from '../database/open.js';
import { watchDatabase, type Write } from '../database/watch.js';
import type { Services } from '../services.js';
import { nameBeforeDeletion } from './objects.js';
import { recordEvent } from './trail.js';

/** A table that polls, or a genome browser that reads ranges, opens the same thing many times a minute. */
const SAME_VISIT_MS = 10 * 60_000;
/** What the server notes down for itself, even in a call that it refuses. */
const BOOKKEEPING = ['alert_checks', 'draft_readings', 'first_signature_checks', 'shown_drafts'];

export interface Call {
  operation: string;
  endpoint: Endpoint;
  /** Null before a login. */
  caller: Caller | null;
  input: Record<string, unknown>;
  isRange: boolean;
}

const INDEX_FILE = /\.(bai|crai|csi|tbi)$/;

/** A file that is fetched to be shown on a screen: a report's preview, or what a genome browser reads. */
function isLook({ operation, input, isRange }: Call): boolean {
  if (operation === 'reports.download') return input.preview === true && input.format === 'pdf';
  return isRange || (operation === 'analyses.file' && INDEX_FILE.test(String(input.name)));
}

function actionOf(call: Call): AuditAction {
  const { method, path, output, auditAs } = call.endpoint;
  if (auditAs) return auditAs;
  if (method === 'GET') return output === 'file' && !isLook(call) ? 'exported' : 'opened';
  return method === 'DELETE' || /\/(bulk-delete|purge)\/$/.test(path) ? 'deleted' : 'changed';
}

/** The events of one call. Those of a change are written in the change's own transaction. */
export class CallAudit {
  readonly accessed = new AccessedRecords();
  /** The handler's database. What a call that only reads writes through it is bookkeeping, and no change. */
  readonly db: Database;
  private readonly action: AuditAction;
  /** What already has its event: each item of a bulk call, and each subject. */
  private readonly recorded = new Set<string>();
  private hasEnded = false;
  private deleted: Record<string, string> = {};

  constructor(
    private readonly services: Services,
    private readonly call: Call,
  ) {
    const { endpoint } = call;
    this.action = actionOf(call);
    const isChange = endpoint.method !== 'GET' && !endpoint.isUnaudited && this.action !== 'opened';
    this.db = isChange
      ? watchDatabase(services.db, engineOf(services.config), (db, writes) => this.beforeCommit(db, writes))
      : services.db;
  }

  /** A call that succeeds and changes nothing is recorded too, before its reply goes. Reading counts only where it reaches patient data. */
  async around<Output>(handle: () => Output | Promise<Output>): Promise<Output> {
    const { caller, endpoint, operation, input } = this.call;
    try {
      if (endpoint.method === 'DELETE')
        this.deleted = await nameBeforeDeletion(this.services.db, operation, input);
      const output = await handle();
      if (!caller || endpoint.isUnaudited || this.accessed.item !== undefined) return output;
      const subjects = this.action === 'opened' ? await this.notYetSeen(caller) : this.unrecorded();
      if (subjects.length > 0 || (this.action !== 'opened' && this.recorded.size === 0))
        await runChange(this.services, ({ db }) => this.record(db, subjects));
      return output;
    } finally {
      this.hasEnded = true;
    }
  }

  private async beforeCommit(db: Database, writes: Write[]): Promise<() => void> {
    if (writes.every(({ table }) => BOOKKEEPING.includes(table))) return () => undefined;
    const inserted = (name: string) =>
      writes.filter(({ verb, table }) => verb === 'insert' && table === name);
    // No access check has met a project that is only being made.
    for (const row of inserted('projects').flatMap(({ rows }) => rows as { id?: number }[]))
      if (row.id) this.accessed.projects.add(row.id);
    const subjects = this.unrecorded();
    const keys = [this.keyOf(), ...subjects.map((subject) => this.keyOf(subject))];
    // Before a login only the handler learns whose call it is, and it then writes the event itself.
    const hasOwnEvent = !this.call.caller && inserted('audit_events').length > 0;
    if (!this.hasEnded && !hasOwnEvent && keys.some((key) => !this.recorded.has(key)))
      await this.record(db, subjects);
    return () => keys.forEach((key) => this.recorded.add(key));
  }

  private keyOf(subject?: Subject): string {
    return [this.accessed.item, subject?.project_id, subject?.sample_id].join();
  }

  private unrecorded(): Subject[] {
    return this.accessed.subjects().filter((subject) => !this.recorded.has(this.keyOf(subject)));
  }

  private record(db: Database, subjects: Subject[]): Promise<void> {
    const { operation, caller, input } = this.call;
    const { item } = this.accessed;
    return recordEvent(
      { db, clock: this.services.clock },
      {
        action: this.action,
        operation,
        userId: caller?.id,
        actingUserId: caller?.actingUserId,
        isLocal: caller?.isHomeOwner,
        subjects,
        details:
          item !== undefined && 'ids' in input ? { ...input, ids: [item] } : { ...input, ...this.deleted },
      },
    );
  }

  private async notYetSeen(caller: Caller): Promise<Subject[]> {
    const subjects = this.accessed.subjects();
    if (subjects.length === 0) return [];
    const recent = await this.services.db
      .selectFrom('audit_events')
      .select(['project_id', 'sample_id', 'acting_user_id'])
      .where((eb) => eb.and({ user_id: caller.id, action: 'opened', operation: this.call.operation }))
      .where('created', '>', now(this.services, -SAME_VISIT_MS))
      .execute();
    const seen = new Set(
      recent.map((event) => [event.project_id, event.sample_id, event.acting_user_id].join()),
    );
    return subjects.filter(
      ({ project_id, sample_id }) => !seen.has([project_id, sample_id, caller.actingUserId].join()),
    );
  }
}
