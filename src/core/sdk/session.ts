import type { Session } from '../contract/accounts.js';

/** `backup` is the staff member's own session while they are logged in as someone else. */
export interface SessionState {
  current: Session | null;
  backup: Session | null;
}

export const LOGGED_OUT: SessionState = { current: null, backup: null };

/** Where sessions are kept between runs: a settings file, the browser's storage, or memory. */
export interface SessionStore {
  load(): SessionState;
  save(state: SessionState): void;
}

export function memorySessionStore(initial = LOGGED_OUT): SessionStore {
  let state = initial;
  return { load: () => state, save: (next) => void (state = next) };
}

/** `expired` is a 401 or 403; the others are the person's own doing. */
export type SessionChange = 'login' | 'logout' | 'expired' | 'loginAs';
type Listener = (change: SessionChange) => void;

/** The session's states and the moves between them. */
export class SessionKeeper {
  private readonly listeners = new Set<Listener>();

  constructor(private readonly store: SessionStore) {}

  get current(): Session | null {
    return this.store.load().current;
  }

  get backup(): Session | null {
    return this.store.load().backup;
  }

  /** Returns the function that unsubscribes. */
  onChange(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  begin(session: Session): void {
    this.move('login', { current: session, backup: null });
  }

  beginAs(session: Session): void {
    this.move('loginAs', { current: session, backup: this.current });
  }

  /** Ending a log-in-as session returns to the original one. */
  end(change: 'logout' | 'expired'): void {
    this.move(change, { current: this.backup, backup: null });
  }

  private move(change: SessionChange, state: SessionState): void {
    this.store.save(state);
    for (const listener of this.listeners) listener(change);
  }
}
