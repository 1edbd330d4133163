import type { Generated } from 'kysely';
import type { Remarks } from '../../../core/contract/reports.js';
import type { Bit, Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** Kept by the variant's identity, as decisions are. */
    variant_remarks: {
      sample_id: number;
      assembly: string;
      key_hash: string;
      variant_key: string;
      remarks: Json<Remarks>;
    };
    /** What people decide about a sample's variant. It is kept by the variant's identity, apart from any analysis. */
    decisions: {
      sample_id: number;
      assembly: string;
      key_hash: string;
      variant_key: string;
      in_report: Bit;
      /** Who set `in_report`. A comment alone decides nothing. */
      decided_by: 'person' | 'rules' | 'nobody';
      /** Printed in the report. */
      comment: string;
      /** Never printed. */
      internal_note: Generated<string>;
      /** The ids of those who last wrote the two texts. Null is not known. */
      comment_by: number | null;
      internal_note_by: number | null;
      user_id: number;
      updated: string;
    };
  }
}
