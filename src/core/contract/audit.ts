import { z } from 'zod';
import { byId, id, listQuery, moment, pageOf, periodQuery } from './common.js';
import { ADMINS, type EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

export const AUDIT_ACTIONS = ['opened', 'changed', 'exported', 'deleted', 'login', 'login_failed'] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export const auditEventSchema = z.object({
  id,
  created: moment,
  action: z.enum(AUDIT_ACTIONS),
  /** The call, as its OpenAPI `operationId` names it. */
  operation: z.string(),
  /** In whose name. Null for what the server does by itself, and for a login to an unknown address. */
  user: z.object({ id, email: z.string() }).nullable(),
  /** The staff member who was logged in as that user. */
  acting_user: z.object({ id, email: z.string() }).nullable(),
  /** Done with no login, by the owner of the server's home. */
  is_local: z.boolean(),
  project_id: id.nullable(),
  sample_id: id.nullable(),
  /** As they are named now. Null once purged. */
  project_name: z.string().nullable(),
  sample_name: z.string().nullable(),
  /** The event as a sentence, in the caller's language. */
  description: z.string(),
  /** The call's input, without secrets. */
  details: z.record(z.string(), z.unknown()),
});
export type AuditEvent = z.output<typeof auditEventSchema>;

export const audit = {
  list: {
    method: 'GET',
    path: 'audit/events/',
    summary:
      'Who opened, changed, exported or deleted what. `search` looks in addresses and in the names of samples and projects',
    access: ADMINS,
    input: listQuery(['id']).extend({
      ...periodQuery.shape,
      user_id: id.optional(),
      project_id: id.optional(),
      sample_id: id.optional(),
      action: z.array(z.enum(AUDIT_ACTIONS)).optional(),
    }),
    output: pageOf(auditEventSchema),
  },
  case: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/case/',
    summary: "For an auditor: a sample's checksums, versions, decisions and trail, as one JSON file",
    input: byId,
    output: 'file',
  },
} as const satisfies EndpointGroup;
