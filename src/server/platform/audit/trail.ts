import type { AuditAction } from '../../../core/contract/audit.js';
import type { Subject } from '../accessed-records.js';
import { now } from '../clock.js';
import { toBit, toJson } from '../database/values.js';
import type { Services } from '../services.js';

const SECRET = /password|token|secret|_key$/i;
const NAMES_ROWS = /^(\w+_)?ids?$|^page(_size)?$/;
/** These calls are about accounts, money and the site, so their whole input is kept for good. Any other may name a patient. */
const ABOUT_NO_PATIENT =
  /^(accounts|apiTokens|billing|disk|local|organizations|panels|references|registration|reportTemplates|ruleSets|setups|singleSignOn|tariffs|users|webhooks)\./;
const MAX_TEXT_LENGTH = 500;
const MAX_LIST_LENGTH = 20;
const ROWS_PER_INSERT = 500;

interface Event {
  action: AuditAction;
  operation: string;
  userId?: number;
  actingUserId?: number | null;
  isLocal?: boolean;
  subjects?: Subject[];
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
    ABOUT_NO_PATIENT.test(event.operation) ||
    (NAMES_ROWS.test(key) && [value].flat().every(Number.isInteger));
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
