import type { Generated } from 'kysely';
import type { Message } from '../../../core/i18n/translate.js';
import type { CnvCode } from '../../../core/variants/cnv-criteria.js';
import type { AcmgCode, CbpCode } from '../../../core/variants/criteria.js';
import type { OncogenicityCode } from '../../../core/variants/oncogenicity.js';
import type { RuleSet } from '../../../core/variants/rule-set.js';
import type { Verdict } from '../../../genomics/classification/acmg.js';
import type { Json } from '../../platform/database/values.js';

/** What is kept with a verdict for the report. Verdicts of earlier versions have none of it. */
export interface Grounds {
  /** The rules, or the expert panel, that it was decided by. */
  rule_set?: string;
  /** Varya's or the panel's reason, where the reviewer agreed that it is met. */
  evidence?: Message;
  /** The comment was written for the report. Earlier ones were promised to stay out of it. */
  is_printed?: boolean;
}

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** A laboratory's own ACMG rules by gene. */
    rule_sets: {
      id: Generated<number>;
      name: string;
      rules: Json<RuleSet>;
      created: string;
      /** The row stays, since saved verdicts name it. */
      removed: string | null;
    };
    /** A reviewer's verdict on one criterion. It is the sample's, since a family or a tumour type bears on it. */
    criterion_decisions: {
      sample_id: number;
      assembly: string;
      key_hash: string;
      variant_key: string;
      code: AcmgCode | CbpCode | CnvCode | OncogenicityCode;
      verdict: Json<(Verdict | { score: number }) & Grounds>;
      comment: string;
      author: string;
      updated: string;
    };
  }
}
