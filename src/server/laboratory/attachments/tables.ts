import type { Generated } from 'kysely';
import type { AttachmentKind } from '../../../core/contract/files.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** Stored by content, and never changed. */
    attachments: {
      id: Generated<number>;
      owner_id: number;
      kind: AttachmentKind;
      name: string;
      size: number;
      sha256: string;
      created: string;
    };
  }
}
