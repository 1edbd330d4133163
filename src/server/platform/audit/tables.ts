import type { Generated } from 'kysely';
import type { AuditAction } from '../../../core/contract/audit.js';
import type { Bit, Json } from '../database/values.js';

declare module '../database/tables.js' {
  interface Tables {
    /** The database refuses to change or delete a row. */
    audit_events: {
      id: Generated<number>;
      created: string;
      action: AuditAction;
      operation: string;
      user_id: number | null;
      /** As it was at the time. */
      user_email: string | null;
      acting_user_id: number | null;
      acting_user_email: string | null;
      is_local: Bit;
      project_id: number | null;
      sample_id: number | null;
      details: Json<Record<string, unknown>>;
    };
    /** What a call held besides ids, where that can be patient data. A purge erases it. */
    audit_inputs: { event_id: number; input: Json<Record<string, unknown>> };
  }
}
