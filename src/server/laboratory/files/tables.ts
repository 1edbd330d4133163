import type { Generated } from 'kysely';
import type { FilePurpose, FileStatus } from '../../../core/contract/files.js';
import type { Json } from '../../platform/database/values.js';
import type { ExternalFile } from '../external-files/source.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    files: {
      id: Generated<number>;
      owner_id: number;
      /** The token with limits that sent it. */
      limited_token_id: number | null;
      name: string;
      folded: string;
      purpose: FilePurpose;
      size: number;
      status: FileStatus;
      /** A link has one too, as its name in the API, but nothing is stored under it. */
      storage_key: string;
      link_path: string | null;
      /** Set for a link to an external storage. */
      external: Json<ExternalFile> | null;
      external_storage_id: number | null;
      /** The job that copies it from one. */
      copy_job_id: number | null;
      sha256: string | null;
      /** Finds the same file when it is offered again. */
      fingerprint: string | null;
      upload_id: string | null;
      chunk_size: number | null;
      upload_session: string | null;
      created: string;
      /** When an unfinished upload was last worked on. */
      touched: string;
      /** When it was deleted, where that is known. */
      removed: string | null;
    };
    /** Stored files that no row names any more, and that the storage may still hold. */
    pending_removals: { key: string };
  }
}
