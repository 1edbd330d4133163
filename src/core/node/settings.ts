import Conf from 'conf';
import type { MutationType } from '../analysis/kinds.js';
import type { Language } from '../i18n/translate.js';
import { LOGGED_OUT, type SessionState, type SessionStore } from '../sdk/session.js';
import { settingsFolder } from './folders.js';

/** What a person has chosen in the terminal UI. */
export interface Preferences {
  language?: Language;
  variantColumns?: Partial<Record<MutationType, string[]>>;
  /** Newest first. */
  filterHistory?: string[];
}

interface Settings extends Preferences {
  /** The server that commands use when none is named. */
  server?: string;
  /** Addresses by the names that `--server` takes. */
  profiles: Record<string, string>;
  /** By server address, so that a token is only ever sent to the server that issued it. */
  sessions: Record<string, SessionState>;
}

/** What a person's commands remember. Only they can read the file, since it holds tokens. */
export function openSettings(): Conf<Settings> {
  return new Conf<Settings>({
    cwd: settingsFolder(),
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    defaults: { profiles: {}, sessions: {} },
  });
}

export function savedSessionStore(server: string, settings = openSettings()): SessionStore {
  let state = settings.get('sessions')[server] ?? LOGGED_OUT;
  return {
    load: () => state,
    save(next) {
      state = next;
      const { [server]: _ended, ...others } = settings.get('sessions');
      settings.set('sessions', next.current ? { ...others, [server]: next } : others);
    },
  };
}
