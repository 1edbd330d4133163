import type { Json } from '../../platform/database/values.js';
import type { Checks } from './provider.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** Who an account is at a provider. An address can pass to another person there; a subject cannot. */
    sign_on_identities: { issuer: string; subject: string; user_id: number; created: string };
    /** A login that has gone to the provider, by the hash of the token that only its browser or terminal has. */
    sign_on_attempts: { hash: string; checks: Json<Checks>; expires: string };
  }
}
