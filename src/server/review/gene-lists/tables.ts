import type { Generated } from 'kysely';
import type { ListedGene } from '../../../core/contract/gene-lists.js';
import type { Bit, Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    gene_lists: {
      id: Generated<number>;
      owner_id: number;
      name: string;
      folded: string;
      comment: string;
      is_public: Bit;
      /** The latest. */
      version: number;
    };
    /** Rows are never changed. */
    gene_list_versions: {
      list_id: number;
      version: number;
      genes: Json<ListedGene[]>;
      genes_count: number;
      author: string;
      created: string;
    };
  }
}
