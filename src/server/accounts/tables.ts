import type { Generated } from 'kysely';
import type { Role } from '../../core/contract/endpoint.js';
import type { Bit } from '../database/values.js';

export interface AccountTables {
  organizations: { id: Generated<number>; name: string; folded: string; created: string };
  users: {
    id: Generated<number>;
    uuid: string;
    email: string;
    /** Null for a first administrator who has not been given a password yet. */
    password_hash: string | null;
    role: Role;
    first_name: string;
    last_name: string;
    folded: string;
    organization_id: number | null;
    is_active: Bit;
    created: string;
  };
  tokens: {
    id: Generated<number>;
    hash: string;
    user_id: number;
    /** The staff member behind a log-in-as session. */
    acting_user_id: number | null;
    created: string;
    expires: string | null;
  };
}
