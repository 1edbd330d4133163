import { useSyncExternalStore } from 'react';
import type { Session } from '../../core/contract/accounts.js';
import { VaryaClient } from '../../core/sdk/client.js';
import { LOGGED_OUT, type SessionState, type SessionStore } from '../../core/sdk/session.js';
import { browserTransport } from './transport.js';

const SESSION_KEY = 'varya.session';

function readSession(): SessionState {
  try {
    return {
      ...LOGGED_OUT,
      ...(JSON.parse(localStorage.getItem(SESSION_KEY) ?? '{}') as Partial<SessionState>),
    };
  } catch {
    return LOGGED_OUT;
  }
}

const BACKUP_PREFIX = 'backup.';

/** What staff left in the tab's storage waits under a prefix while they are logged in as someone else. */
function swapTabStorage(isLeaving: boolean): void {
  const entries = Object.entries<string>({ ...sessionStorage });
  sessionStorage.clear();
  for (const [key, value] of entries) {
    if (isLeaving) sessionStorage.setItem(BACKUP_PREFIX + key, value);
    else if (key.startsWith(BACKUP_PREFIX)) sessionStorage.setItem(key.slice(BACKUP_PREFIX.length), value);
  }
}

let state = readSession();
const sessionStore: SessionStore = {
  load: () => state,
  save(next) {
    if (Boolean(next.backup) !== Boolean(state.backup)) swapTabStorage(Boolean(next.backup));
    state = next;
    localStorage.setItem(SESSION_KEY, JSON.stringify(next));
  },
};

// Another tab has logged in or out. Nothing that this one shows may stay.
window.addEventListener('storage', ({ key }) => key === SESSION_KEY && location.reload());

export const client = new VaryaClient({ server: location.origin, sessionStore, transport: browserTransport });
export const { api } = client;

const subscribe = (listener: () => void) => client.session.onChange(listener);

export function useSession(): Session | null {
  return useSyncExternalStore(subscribe, () => client.session.current);
}
