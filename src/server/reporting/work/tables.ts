import type { Generated } from 'kysely';
import type { Priority } from '../../../core/contract/work.js';
import type { Bit } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** A sample with no row is routine, and nobody's. */
    case_plans: {
      sample_id: number;
      assignee_id: number | null;
      due_date: string | null;
      priority: Generated<Priority>;
    };
    /** Whether a first signature stood when its draft was last put together. It can be rebuilt at any time. */
    first_signature_checks: {
      sample_id: number;
      signer_id: number;
      stands: Bit;
      /** A digest of what the draft was then made from. */
      basis: string;
      checked: string;
    };
  }
}
