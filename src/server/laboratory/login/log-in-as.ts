import { STAFF, type Endpoint } from '../../../core/contract/endpoint.js';
import { requireInPerson, type Caller } from '../../platform/caller.js';

/** Calls that only the person may make, whatever their input or if it has this field. */
const IN_PERSON: Record<string, true | string> = {
  'trash.purge': true,
  // Another panel may ask for no second reviewer.
  'projects.update': 'panel',
  'samples.update': 'panel',
};

function isAdministration({ access }: Endpoint): boolean {
  return typeof access !== 'string' && access.every((role) => STAFF.some((staff) => staff === role));
}

/**
 * Under log-in-as, refuses what would lift a limit of the staff member's own account, show them the person's data
 * after the session, or could not be undone by the person.
 */
export function limitLogInAs(
  caller: Caller,
  operation: string,
  endpoint: Endpoint,
  input: Record<string, unknown>,
): void {
  // A second log-in-as has a refusal of its own.
  if (endpoint.method === 'GET' || operation === 'accounts.loginAs') return;
  const rule = IN_PERSON[operation];
  const isListed = rule === true || (rule !== undefined && input[rule] !== undefined);
  if (isListed || isAdministration(endpoint) || input.public) requireInPerson(caller);
}
