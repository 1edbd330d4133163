import type { Generated } from 'kysely';
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { Bit, Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    presets: {
      id: Generated<number>;
      owner_id: number;
      name: string;
      folded: string;
      type_vc: MutationType;
      filter: string;
      ordering: Json<string[]>;
      is_public: Bit;
    };
  }
}
