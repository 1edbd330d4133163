import type { Generated } from 'kysely';
import type { Signature, SignedReport } from '../../../core/contract/reports.js';
import type { Outcome } from '../../../core/contract/signing.js';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** The database refuses to change or delete these rows. */
    signed_reports: {
      id: Generated<number>;
      sample_id: number;
      version: number;
      status: Outcome;
      annotation_run_id: number | null;
      amendment_reason: string | null;
      signatures: Json<Signature[]>;
      storage_prefix: string;
      files: Json<SignedReport['files']>;
      /** JSON, kept as the very text whose checksum is beside it. Null in a version that has only its files. */
      content: string | null;
      content_sha256: string | null;
      created: string;
    };
  }
}
