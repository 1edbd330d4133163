import type { Generated } from 'kysely';
import type { CopyNumberSummary } from '../../../core/analysis/copy-number.js';
import type { Profile, Sex } from '../../../core/analysis/kinds.js';
import type { LiftSummary } from '../../../core/analysis/lift.js';
import type { QcSummary } from '../../../core/analysis/qc.js';
import type { PanelSettings } from '../../../core/contract/panels.js';
import type { ReferenceChoice } from '../../../core/contract/references.js';
import type { ColumnType } from '../../../core/variants/columns.js';
import type { TumourBasis } from '../../../pipeline/tumour/assess.js';
import type { Bit, Json } from '../../platform/database/values.js';

/** `offered` are the samples that were given as references, of which the noisy ones were not used. */
export type StoredCopyNumber = CopyNumberSummary & { offered: number[]; basis?: TumourBasis };

/** Analyses and runs are added when a job succeeds, and what they say never changes. */
declare module '../../platform/database/tables.js' {
  interface Tables {
    analyses: {
      id: Generated<number>;
      sample_id: number;
      /** Its payload is the whole request: files, panel and reference as they were. */
      job_id: number;
      sample_digest: string;
      /** As it was declared then. */
      sex: Sex;
      /** Whether another sex could change its calls or gaps. Null until that is first asked. */
      depends_on_sex: Bit | null;
      /** The analysis that holds its aligned reads, if it was made from that one for another sex or normal. */
      reads_analysis_id: number | null;
      /** The sample that its calls were judged against, and the analysis that held those reads. */
      normal_id: number | null;
      normal_analysis_id: number | null;
      /** Also for an imported VCF that has the normal's column or its caller's verdicts. */
      is_paired: Bit;
      assembly: string;
      profile: Profile;
      panel_id: number | null;
      panel_name: string;
      panel_settings: Json<PanelSettings>;
      storage_prefix: string;
      files: Json<string[]>;
      /** While it holds a CRAM: the checksum of the FASTA that this is written against, and the reference's name then. */
      cram_genome: string | null;
      cram_reference: string | null;
      /** When its aligned reads were removed. Null too if that was before such dates were kept. */
      reads_removed: string | null;
      /** The sizes of its aligned reads and of its other files. Null until they are measured. */
      reads_bytes: number | null;
      other_bytes: number | null;
      /** Equal for analyses whose counts of fragments can be compared. Null for one that has none. */
      count_key: string | null;
      qc_summary: Json<QcSummary>;
      /** Null unless one of its files was of another build. */
      lift: Json<LiftSummary> | null;
      /** The version that read, aligned and called. */
      varya: string;
      created: string;
    };
    annotation_runs: {
      id: Generated<number>;
      uuid: string;
      analysis_id: number;
      job_id: number;
      storage_prefix: string;
      files: Json<string[]>;
      /** The size of those. Null until it is measured. */
      bytes: number | null;
      schema_version: number;
      /** What its Parquet holds. A later version may know more columns, and a site may have added its own. */
      columns: Json<Record<string, ColumnType>>;
      /** Source → release. */
      sources: Json<Record<string, string>>;
      /** The sources that were not loaded for at least one of its variants. */
      not_loaded: Json<string[]>;
      /** Null where its analysis has no counts. */
      copy_number: Json<StoredCopyNumber> | null;
      variants_count: number;
      varya: string;
      created: string;
    };
    /** What a closed sample's columns of these names become when it is reopened. Null leaves one as it is. */
    waiting_results: {
      sample_id: number;
      annotation_run_id: number | null;
      reference: Json<ReferenceChoice> | null;
    };
  }
}
