import type { Role } from '../../core/contract/endpoint.js';
import type { TokenLimits } from '../../core/contract/token-limits.js';
import { InputError } from '../../core/errors.js';

/** For whom a request acts, and who really sent it. */
export interface Caller {
  id: number;
  role: Role;
  organizationId: number | null;
  /** The staff member who is logged in as this user. */
  actingUserId: number | null;
  /** Null for the home's owner, who has no token of the database's. */
  tokenId: number | null;
  isHomeOwner: boolean;
  /** Of an API token that has any. */
  limits?: TokenLimits;
}

export function isStaff({ role }: Caller): boolean {
  return role === 'admin' || role === 'support';
}

/** For what would outlast a log-in-as session, or stand as the person's own word. */
export function requireInPerson({ actingUserId }: Caller): void {
  if (actingUserId !== null) throw new InputError('server:account.inPersonOnly');
}

/**
 * The columns by which a file or an attachment is the caller's own. A token with limits owns only what it sent itself,
 * since its owner's other files may be of any project.
 */
export function ownership({ id, limits, tokenId }: Caller): { owner_id: number; limited_token_id?: number } {
  return { owner_id: id, ...(limits && tokenId !== null && { limited_token_id: tokenId }) };
}
