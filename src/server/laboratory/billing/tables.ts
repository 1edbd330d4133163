import type { Generated } from 'kysely';
import type { OperationKind } from '../../../core/contract/billing.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    tariffs: {
      id: Generated<number>;
      name: string;
      max_bytes: number;
      price_kopecks: number;
      excess_kopecks_per_gb: number;
    };
    /** A prepaid package. What is left of it is its total with the ledger's units. */
    products: {
      id: Generated<number>;
      user_id: number;
      title: string;
      folded: string;
      description: string;
      total: number;
      expires: string | null;
      revoked: string | null;
      idempotency_key: string;
      created: string;
    };
    /** The database refuses to change or delete a row. A balance is kept nowhere else: it is the sum of these. */
    ledger: {
      id: Generated<number>;
      user_id: number;
      kind: OperationKind;
      kopecks: number;
      product_id: number | null;
      units: number;
      /** With `kind` it is unique, so that a job is charged once and refunded once. */
      job_id: number | null;
      comment: string;
      folded: string;
      idempotency_key: string | null;
      created: string;
    };
  }
}
