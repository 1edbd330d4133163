import type { Generated } from 'kysely';
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { GeneListUse } from '../../../core/contract/gene-lists.js';
import type { OtherFinding, Remarks, Signature, SignedReport } from '../../../core/contract/reports.js';
import type { Outcome } from '../../../core/contract/signing.js';
import type { Bit, Json } from '../../platform/database/values.js';

/** `digest` is of what the report said when it was signed. */
export type FirstSignature = { signature: Signature; status: Outcome; digest: string };

export type Replaced = { status: Outcome; conclusion: string };

/** With its genes, which outlive the list. */
export type ReviewedList = GeneListUse & { genes: string[] };

export interface ReportTables {
  report_templates: {
    id: Generated<number>;
    name: string;
    folded: string;
    type_vc: MutationType;
    attachment_id: number;
    is_default: Bit;
    created: string;
  };
  reviews: {
    sample_id: number;
    conclusion: Generated<string>;
    secondary_consent: string | null;
    amendment_reason: string | null;
    gene_lists: Generated<Json<ReviewedList[]>>;
    /** What the last signed version said, from the reopening on. */
    replaced: Json<Replaced> | null;
    first_signature: Json<FirstSignature> | null;
  };
  /** Kept by the variant's identity, as decisions are. */
  variant_remarks: {
    sample_id: number;
    assembly: string;
    key_hash: string;
    variant_key: string;
    remarks: Json<Remarks>;
  };
  other_findings: { id: Generated<number>; sample_id: number; finding: Json<OtherFinding> };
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
