import type { Generated } from 'kysely';
import type { Role } from '../../../core/contract/endpoint.js';
import type { TokenLimits } from '../../../core/contract/token-limits.js';
import { type Bit, type Json } from '../../platform/database/values.js';
import type { Purpose } from './letters.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    users: {
      id: Generated<number>;
      uuid: string;
      email: string;
      /** Null until a first administrator is given one, or someone who was invited sets theirs. */
      password_hash: string | null;
      role: Role;
      first_name: string;
      last_name: string;
      folded: string;
      organization_id: number | null;
      is_active: Bit;
      email_confirmed: Generated<Bit>;
      /** In percent. */
      discount: Generated<number>;
      report_template_germ: number | null;
      report_template_somat: number | null;
      /** The staff member who made the account. */
      created_by: number | null;
      created: string;
    };
    tokens: {
      id: Generated<number>;
      hash: string;
      /** An API token has one; a session has none. */
      name: string | null;
      limits: Json<TokenLimits> | null;
      user_id: number;
      /** The staff member behind a log-in-as session. */
      acting_user_id: number | null;
      created: string;
      expires: string | null;
    };
    /** `email` is the address that the letter went to, which a confirmation makes the account's. */
    mailed_tokens: { hash: string; purpose: Purpose; user_id: number; email: string; expires: string };
  }
}
