import type { Generated } from 'kysely';
import type { Profile } from '../../core/analysis/kinds.js';
import type { QcSummary } from '../../core/analysis/qc.js';
import type { PanelSettings } from '../../core/contract/panels.js';
import type { ColumnType } from '../../core/variants/columns.js';
import type { Json } from '../database/values.js';

/** Rows are added when a job succeeds, and never changed. */
export interface AnalysisTables {
  analyses: {
    id: Generated<number>;
    sample_id: number;
    /** Its payload is the whole request: files, panel and reference as they were. */
    job_id: number;
    sample_digest: string;
    assembly: string;
    profile: Profile;
    panel_id: number | null;
    panel_name: string;
    panel_settings: Json<PanelSettings>;
    storage_prefix: string;
    files: Json<string[]>;
    qc_summary: Json<QcSummary>;
    created: string;
  };
  annotation_runs: {
    id: Generated<number>;
    uuid: string;
    analysis_id: number;
    job_id: number;
    storage_prefix: string;
    files: Json<string[]>;
    schema_version: number;
    /** What its Parquet holds. A later version may know more columns, and a site may have added its own. */
    columns: Json<Record<string, ColumnType>>;
    /** Source → release. */
    sources: Json<Record<string, string>>;
    /** The sources that were not loaded for at least one of its variants. */
    not_loaded: Json<string[]>;
    variants_count: number;
    created: string;
  };
}
