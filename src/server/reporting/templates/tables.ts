import type { Generated } from 'kysely';
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { Bit } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    report_templates: {
      id: Generated<number>;
      name: string;
      folded: string;
      type_vc: MutationType;
      attachment_id: number;
      is_default: Bit;
      created: string;
    };
  }
}
