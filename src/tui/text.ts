import type { TextProps } from 'ink';
import stringWidth from 'string-width';
import { plainText } from '../core/format/plain-text.js';

export type Style = Pick<TextProps, 'color' | 'bold' | 'dimColor' | 'inverse'>;
export type Span = string | (Style & { text: string });
export type Line = Span[];

/** Latin and Cyrillic letters and our own signs: one cell each. */
const NARROW = /^[ -~¡-¬°-ÿЀ-ѿ–—…›]*$/;

/** In the terminal's cells. The library splits any text that is not ASCII into graphemes, which is slow. */
export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : stringWidth(text));

/** Cut or padded to a width in the terminal's cells. */
export function fit(text: string, width: number, isRightAligned = false): string {
  let fitted = plainText(text);
  if (widthOf(fitted) > width) {
    const letters = [...fitted].slice(0, width);
    while (letters.length > 0 && widthOf(`${letters.join('')}…`) > width) letters.pop();
    fitted = `${letters.join('')}…`;
  }
  const space = ' '.repeat(Math.max(width - widthOf(fitted), 0));
  return isRightAligned ? space + fitted : fitted + space;
}

/** Lines of at most `width` cells, broken between words where there are any. */
export function wrap(text: string, width: number): string[] {
  const lines = [''];
  const words = plainText(text).match(new RegExp(`\\S{1,${Math.max(width, 1)}}\\s*`, 'gu')) ?? [];
  for (const word of words) {
    if (lines.at(-1) && widthOf(lines.at(-1) + word.trimEnd()) > width) lines.push('');
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}

export function bar(fraction: number, width: number): string {
  const filled = Math.round(Math.min(Math.max(fraction, 0), 1) * width);
  return '█'.repeat(filled) + '░'.repeat(width - filled);
}

export const heading = (text: string): Line => [{ text, bold: true, color: 'cyan' }];

/** Labels in one column and their values, wrapped, in another. */
export function labelled(pairs: [label: string, value: string][], width: number): Line[] {
  const labelWidth = Math.min(
    Math.max(0, ...pairs.map(([label]) => widthOf(label))),
    Math.floor(width / 2.5),
  );
  return pairs.flatMap(([label, value]) =>
    value
      .split('\n')
      .flatMap((paragraph) => wrap(paragraph, width - labelWidth - 3))
      .map((line, at): Line => [
        { text: ` ${fit(at === 0 ? label : '', labelWidth)}  `, dimColor: true },
        line,
      ]),
  );
}

/** A sign as well as a colour, for a terminal that has none. */
export const VERDICT_STYLES = {
  pass: { sign: '✓', color: 'green' },
  warn: { sign: '!', color: 'yellow' },
  fail: { sign: '✗', color: 'red' },
} as const;
