import type { Generated } from 'kysely';
import type { Alert, AlertKind, AlertSource } from '../../core/contract/alerts.js';
import type { Json } from '../database/values.js';

export interface AlertTables {
  alerts: {
    id: Generated<number>;
    sample_id: number;
    /** The signed report that it would change. */
    report_id: number;
    source: AlertSource;
    key_hash: string;
    variant_key: string;
    kind: AlertKind;
    gene: string | null;
    cdna: string | null;
    /** ClinVar's terms, or one of `PATHOGEN_CLASSES`. */
    earlier: string | null;
    later: string | null;
    dismissed: Json<NonNullable<Alert['dismissed']>> | null;
    created: string;
  };
  /** What a sample was last compared with, so that it is compared again only when that changes. */
  alert_checks: { sample_id: number; source: AlertSource; digest: string };
}
