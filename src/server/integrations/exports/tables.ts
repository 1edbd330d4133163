import type { Generated } from 'kysely';
import type { ExportContent } from '../../../core/contract/exports.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    exports: {
      id: Generated<number>;
      user_id: number;
      job_id: number;
      name: string;
      folded: string;
      content: ExportContent;
      /** This and `size` are null until its job is done. */
      storage_key: string | null;
      size: number | null;
      created: string;
    };
  }
}
