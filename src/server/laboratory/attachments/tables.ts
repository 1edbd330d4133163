import type { Generated } from 'kysely';
import type { AttachmentKind } from '../../../core/contract/files.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** Stored by content, and never changed. */
    attachments: {
      id: Generated<number>;
      owner_id: number;
      /** The token with limits that sent it. */
      limited_token_id: number | null;
      kind: AttachmentKind;
      name: string;
      size: number;
      sha256: string;
      created: string;
    };
  }
}
