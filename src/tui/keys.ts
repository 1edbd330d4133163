import type { Key } from 'ink';
import type { MessageKey } from '../core/i18n/translate.js';

/** A key and what it does. The hint line and the help are built from these. */
export interface Binding {
  /** Characters, or the names in `SPECIAL_KEYS`. The first is the one that a hint shows. */
  keys: string[];
  label: MessageKey;
  /** Also on the hint line. */
  isHinted?: boolean;
  run(): void;
}

const SPECIAL_KEYS = {
  upArrow: '↑',
  downArrow: '↓',
  leftArrow: '←',
  rightArrow: '→',
  pageUp: 'PgUp',
  pageDown: 'PgDn',
  home: 'Home',
  end: 'End',
  return: 'Enter',
  escape: 'Esc',
} satisfies Partial<Record<keyof Key, string>>;

/** The same physical keys, so that nobody has to switch layouts to move around. */
const RUSSIAN = 'йцукенгшщзфывапролдячсмитьЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ.,';
const LATIN = 'qwertyuiopasdfghjklzxcvbnmQWERTYUIOPASDFGHJKLZXCVBNM/?';

/** Over a slow link, several key presses can arrive as one input. */
export function keyNames(input: string, key: Key): string[] {
  const special = Object.entries(SPECIAL_KEYS).find(([name]) => key[name as keyof Key]);
  if (special) return [special[1]];
  if (key.ctrl || key.meta) return [];
  return [...input].map(
    (letter) => ({ ' ': 'Space', '\r': 'Enter' })[letter] ?? LATIN[RUSSIAN.indexOf(letter)] ?? letter,
  );
}
