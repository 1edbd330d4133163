import type { Generated } from 'kysely';
import type { StorageAddress } from '../../../core/contract/storages.js';
import type { Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    external_storages: {
      id: Generated<number>;
      owner_id: number;
      name: string;
      address: Json<StorageAddress>;
      created: string;
    };
    external_storage_users: { storage_id: number; user_id: number };
  }
}
