// The trail is written for every endpoint from the contract, so a new one is audited without asking for it.
import type { AuditAction } from '../../core/contract/audit.js';
import type { Endpoint } from '../../core/contract/endpoint.js';
import type { Database } from '../database/open.js';
import { toBit, toJson } from '../database/values.js';
import type { Context } from '../http/handler.js';
import { now, type Services } from '../services.js';

/** A table that polls, or a genome browser that reads ranges, opens the same thing many times a minute. */
const SAME_VISIT_MS = 10 * 60_000;
const SECRET = /password|token|secret|_key$/i;
const NAMES_ROWS = /^(\w+_)?ids?$|^page(_size)?$/;
const MAX_TEXT_LENGTH = 500;
const MAX_LIST_LENGTH = 20;
const ROWS_PER_INSERT = 500;

/** The patient data that a request has reached. The access checks fill it in. */
export class Reach {
  /** Sample → its project. */
  readonly samples = new Map<number, number>();
  readonly projects = new Set<number>();

  subjects(): { project_id: number | null; sample_id: number | null }[] {
    const covered = new Set(this.samples.values());
    return [
      ...[...this.samples].map(([sample_id, project_id]) => ({ project_id, sample_id })),
      ...[...this.projects]
        .filter((id) => !covered.has(id))
        .map((project_id) => ({ project_id, sample_id: null })),
    ];
  }
}

interface Event {
  action: AuditAction;
  operation: string;
  userId?: number;
  actingUserId?: number | null;
  isLocal?: boolean;
  subjects?: ReturnType<Reach['subjects']>;
  details?: object;
}

function withoutSecrets(details: object): Record<string, unknown> {
  const text = JSON.stringify(details, (key, value: unknown) => {
    if (SECRET.test(key)) return undefined;
    if (Array.isArray(value)) return (value as unknown[]).slice(0, MAX_LIST_LENGTH);
    return typeof value === 'string' ? value.slice(0, MAX_TEXT_LENGTH) : value;
  });
  return JSON.parse(text) as Record<string, unknown>;
}

export async function recordEvent(services: Pick<Services, 'db' | 'clock'>, event: Event): Promise<void> {
  const { db } = services;
  const { userId = null, actingUserId = null } = event;
  const people = await db
    .selectFrom('users')
    .select(['id', 'email'])
    .where('id', 'in', [userId ?? 0, actingUserId ?? 0])
    .execute();
  const emailOf = (id: number | null) => people.find((user) => user.id === id)?.email ?? null;
  const details = Object.entries(withoutSecrets(event.details ?? {}));
  const isLasting = ([key, value]: [string, unknown]) =>
    !event.subjects?.length || (NAMES_ROWS.test(key) && [value].flat().every(Number.isInteger));
  const erasable = details.filter((entry) => !isLasting(entry));
  const common = {
    created: now(services),
    action: event.action,
    operation: event.operation,
    user_id: userId,
    user_email: emailOf(userId),
    acting_user_id: actingUserId,
    acting_user_email: emailOf(actingUserId),
    is_local: toBit(event.isLocal ?? false),
    details: toJson(Object.fromEntries(details.filter(isLasting))),
  };
  const subjects = event.subjects?.length ? event.subjects : [{ project_id: null, sample_id: null }];
  for (let start = 0; start < subjects.length; start += ROWS_PER_INSERT) {
    const rows = subjects.slice(start, start + ROWS_PER_INSERT).map((subject) => ({ ...common, ...subject }));
    const added = await db.insertInto('audit_events').values(rows).returning('id').execute();
    if (erasable.length === 0) continue;
    const input = toJson(Object.fromEntries(erasable));
    await db
      .insertInto('audit_inputs')
      .values(added.map(({ id }) => ({ event_id: id, input })))
      .execute();
  }
}

/** The events stay, with who did what and when. With a null sample, those on the project as a whole. */
export async function eraseInputs(db: Database, projectId: number, sampleId: number | null): Promise<void> {
  const events = db.selectFrom('audit_events').select('id');
  const own =
    sampleId === null
      ? events.where('project_id', '=', projectId).where('sample_id', 'is', null)
      : events.where('sample_id', '=', sampleId);
  await db.deleteFrom('audit_inputs').where('event_id', 'in', own).execute();
}

function actionOf({ method, path, output, auditAs }: Endpoint, isRange: boolean): AuditAction {
  if (auditAs) return auditAs;
  if (method === 'GET') return output === 'file' && !isRange ? 'exported' : 'opened';
  return method === 'DELETE' || /\/(bulk-delete|purge)\/$/.test(path) ? 'deleted' : 'changed';
}

async function notYetSeen(context: Context, operation: string): Promise<ReturnType<Reach['subjects']>> {
  const { db, caller, reach } = context;
  const subjects = reach.subjects();
  if (subjects.length === 0) return [];
  const recent = await db
    .selectFrom('audit_events')
    .select(['project_id', 'sample_id', 'acting_user_id'])
    .where((eb) => eb.and({ user_id: caller.id, action: 'opened', operation }))
    .where('created', '>', now(context, -SAME_VISIT_MS))
    .execute();
  const seen = new Set(
    recent.map((event) => [event.project_id, event.sample_id, event.acting_user_id].join()),
  );
  return subjects.filter(
    ({ project_id, sample_id }) => !seen.has([project_id, sample_id, caller.actingUserId].join()),
  );
}

/** Runs after a call has succeeded and before its reply goes. Reading counts only where it reaches patient data. */
export async function auditCall(
  context: Context,
  operation: string,
  endpoint: Endpoint,
  input: object,
  isRange: boolean,
): Promise<void> {
  if (endpoint.isUnaudited) return;
  const { caller } = context;
  const action = actionOf(endpoint, isRange);
  const subjects = action === 'opened' ? await notYetSeen(context, operation) : context.reach.subjects();
  if (action === 'opened' && subjects.length === 0) return;
  const who = { userId: caller.id, actingUserId: caller.actingUserId, isLocal: caller.isHomeOwner };
  await recordEvent(context, { ...who, action, operation, subjects, details: input });
}
