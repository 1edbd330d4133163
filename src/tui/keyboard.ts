import { useInput, type Key } from 'ink';
import { useEffect, useRef, useState } from 'react';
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

export interface Press {
  /** As a binding names it, whatever the keyboard's layout. */
  name: string;
  /** What it types; empty for a special key. */
  text: string;
}

/** `takeText` gives at once the characters that wait behind this press, as after a paste. */
export type KeyHandler = (press: Press, takeText: () => string) => void;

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
  tab: 'Tab',
  backspace: 'Backspace',
  // Ink reports the usual Backspace, which sends DEL, as this.
  delete: 'Backspace',
} satisfies Partial<Record<keyof Key, string>>;

const CONTROLS: Record<string, string | undefined> = {
  '\r': 'Enter',
  '\n': 'Enter',
  '\t': 'Tab',
  '\u007F': 'Backspace',
};

/** The same physical keys, so that nobody has to switch layouts to move around. */
const RUSSIAN = 'йцукенгшщзфывапролдячсмитьЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ.,';
const LATIN = 'qwertyuiopasdfghjklzxcvbnmQWERTYUIOPASDFGHJKLZXCVBNM/?';

function pressOf(letter: string): Press {
  const code = letter.charCodeAt(0);
  const control = CONTROLS[letter] ?? (code < 0x20 ? `^${String.fromCharCode(code + 0x60)}` : undefined);
  if (control) return { name: control, text: '' };
  return { name: letter === ' ' ? 'Space' : (LATIN[RUSSIAN.indexOf(letter)] ?? letter), text: letter };
}

/** Over a slow link, several key presses can arrive as one input. */
function pressesOf(input: string, key: Key): Press[] {
  const special = Object.entries(SPECIAL_KEYS).find(([name]) => key[name as keyof Key]);
  if (key.return && key.meta) return ['Esc', 'Enter'].map((name) => ({ name, text: '' }));
  if (special) return [{ name: special[1], text: '' }];
  if (key.ctrl) return [{ name: `^${input}`, text: '' }];
  // A key that comes close behind Esc looks like that key with Alt.
  return [...(key.meta ? [{ name: 'Esc', text: '' }] : []), ...[...input].map(pressOf)];
}

/** Past this, a server that does not answer no longer holds the keys back. */
const LONGEST_HOLD_MS = 5000;

interface KeyboardProps {
  onPress: KeyHandler;
  isWorking: boolean;
}

/**
 * Hands on the presses, one for each frame, so that a key typed ahead meets the screen
 * that the one before it has opened. While an action `isWorking`, they wait: it may be about to ask for a text, whose
 * letters would otherwise be taken for commands. It is a component of its own, so that a key's arrival draws nothing.
 */
export function Keyboard({ onPress, isWorking }: KeyboardProps): null {
  const waiting = useRef<Press[]>([]);
  const handed = useRef(0);
  const [drawn, setDrawn] = useState(0);
  const [arrivals, setArrivals] = useState(0);
  const [isOverdue, setOverdue] = useState(false);
  const isHeld = isWorking && !isOverdue;
  useEffect(() => {
    if (!isWorking) return undefined;
    const timer = setTimeout(() => setOverdue(true), LONGEST_HOLD_MS);
    return () => {
      clearTimeout(timer);
      setOverdue(false);
    };
  }, [isWorking]);
  useInput((input, key) => {
    waiting.current.push(...pressesOf(input, key));
    setArrivals((last) => last + 1);
  });
  useEffect(() => {
    const takeText = () => {
      const end = waiting.current.findIndex(({ text }) => !text);
      return waiting.current
        .splice(0, end < 0 ? Infinity : end)
        .map(({ text }) => text)
        .join('');
    };
    const timer = setImmediate(() => {
      const press = !isHeld && drawn === handed.current && waiting.current.shift();
      if (!press) return;
      onPress(press, takeText);
      setDrawn(++handed.current);
    });
    return () => clearImmediate(timer);
  }, [drawn, arrivals, isHeld, onPress]);
  return null;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(Math.min(value, most), least);

/** The keys that move through rows, for any screen. */
export function movement(move: (rows: number) => void, pageRows: number): Binding[] {
  return [
    { keys: ['↓', 'j'], label: 'tui:keys.down', run: () => move(1) },
    { keys: ['↑', 'k'], label: 'tui:keys.up', run: () => move(-1) },
    { keys: ['PgDn', 'f'], label: 'tui:keys.pageDown', run: () => move(pageRows) },
    { keys: ['PgUp', 'b'], label: 'tui:keys.pageUp', run: () => move(-pageRows) },
    { keys: ['Home', 'g'], label: 'tui:keys.first', run: () => move(-Infinity) },
    { keys: ['End', 'G'], label: 'tui:keys.last', run: () => move(Infinity) },
  ];
}

export function runBinding(bindings: Binding[], { name }: Press): void {
  bindings.find(({ keys }) => keys.includes(name))?.run();
}
