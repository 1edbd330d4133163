import type { CnvCode } from '../../../core/variants/cnv-criteria.js';
import type { AcmgCode, CbpCode } from '../../../core/variants/criteria.js';
import type { OncogenicityCode } from '../../../core/variants/oncogenicity.js';
import type { Verdict } from '../../../genomics/classification/acmg.js';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** A reviewer's verdict on one criterion. It is the sample's, since a family or a tumour type bears on it. */
    criterion_decisions: {
      sample_id: number;
      assembly: string;
      key_hash: string;
      variant_key: string;
      code: AcmgCode | CbpCode | CnvCode | OncogenicityCode;
      verdict: Json<Verdict | { score: number }>;
      comment: string;
      author: string;
      updated: string;
    };
  }
}
