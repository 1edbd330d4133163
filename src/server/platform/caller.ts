import type { Role } from '../../core/contract/endpoint.js';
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
}

export function isStaff({ role }: Caller): boolean {
  return role === 'admin' || role === 'support';
}

/** For what would outlast a log-in-as session, or stand as the person's own word. */
export function requireInPerson({ actingUserId }: Caller): void {
  if (actingUserId !== null) throw new InputError('server:account.inPersonOnly');
}
