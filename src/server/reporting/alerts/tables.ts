import type { Generated } from 'kysely';
import type { Alert, AlertKind, AlertSource } from '../../../core/contract/alerts.js';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    alerts: {
      id: Generated<number>;
      sample_id: number;
      /** The signed report that it would change. */
      report_id: number;
      source: AlertSource;
      /** Tells it from the report's other alerts of this source and kind. */
      key_hash: string;
      variant_key: string;
      kind: AlertKind;
      gene: string | null;
      cdna: string | null;
      /** ClinVar's terms or one of `PATHOGEN_CLASSES`; of a result, a zygosity, filter, name, verdict or count of bases. */
      earlier: string | null;
      later: string | null;
      dismissed: Json<NonNullable<Alert['dismissed']>> | null;
      withdrawn: string | null;
      created: string;
    };
    /** The mutation databases that a report's project had when it was signed. */
    signed_databases: { sample_id: number; report_id: number; database_ids: Json<number[]> };
    /** What a sample was last compared with, so that it is compared again only when that changes. */
    alert_checks: { sample_id: number; source: AlertSource; digest: string };
  }
}
