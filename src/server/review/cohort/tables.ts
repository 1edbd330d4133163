import type { Generated } from 'kysely';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** A segment of the carrier index. Its file never changes. */
    carrier_segments: {
      id: Generated<number>;
      assembly: string;
      storage_key: string;
      /** The annotation runs whose variants it holds. */
      run_ids: Json<number[]>;
      /** When a larger one replaced it. Its file stays a while, for queries that have begun. */
      retired: string | null;
    };
  }
}
