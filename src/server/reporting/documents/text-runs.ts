// Cuts a text into runs that one font prints in one direction.
import { createRequire } from 'node:module';
import type { Bidi } from 'bidi-js';
import { canShape, fallbackFor, hasGlyphs, preferredFor, REGULAR } from './font-files.js';

export interface TextRun {
  text: string;
  /** The font's file. Null for one character that cannot be printed. */
  font: string | null;
  /** By the Unicode bidirectional algorithm: an odd level runs from right to left. */
  level: number;
}

// Its types describe an ES module, but Node is given CommonJS.
const bidi = (createRequire(import.meta.url)('bidi-js') as () => Bidi)();
const letters = new Intl.Segmenter('en', { granularity: 'grapheme' });

const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
const WIDE_SPACE = /[\t\u1680\u2000-\u200A\u205F\u3000]/g;
/** Controls have no shape, a private character means nothing in our fonts, and an override disguises what is written. */
const NEVER_PRINTED = /[^\P{Cc}\n]|[\p{Co}\p{Cs}\u202D\u202E]/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** The invisible ones that decide where a line may break or whether letters join are kept for that. */
const WITHOUT_EFFECT = /(?![\u200B-\u200D])\p{Default_Ignorable_Code_Point}/gu;
export const RIGHT_TO_LEFT_SCRIPT = /^[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Thaana}\u0640]/u;
const SPACING = /^[ \n\u200B]+$/;

function isPlain(text: string): boolean {
  return (
    !NEVER_PRINTED.test(text) &&
    text.search(WITHOUT_EFFECT) < 0 &&
    hasGlyphs(REGULAR, text.replace(/[\n\u200B]/g, ''))
  );
}

/** fontkit turns a run round by its script. What goes the other way, as Arabic digits do, must stand one to a run. */
function followsItsScript(letter: string, level: number): boolean {
  return RIGHT_TO_LEFT_SCRIPT.test(letter) === (level % 2 === 1);
}

function fontOf(letter: string, previous: string | null | undefined, preferred: string[]): string | null {
  const visible = letter.replace(INVISIBLE, '');
  if (NEVER_PRINTED.test(letter)) return null;
  if (SPACING.test(letter) || hasGlyphs(REGULAR, visible)) return REGULAR;
  return previous && hasGlyphs(previous, visible) ? previous : fallbackFor(visible, preferred);
}

/** bidi-js reads UTF-16 units, and would take both halves of an emoji or a rare character for Latin letters. */
function levelsOf(text: string): Uint8Array {
  const basic = text.replace(/[\u{10000}-\u{10FFFF}]/gu, (wide) => (/\p{L}/u.test(wide) ? 'aa' : '**'));
  return bidi.getEmbeddingLevels(basic.replace(/[\u202D\u202E]/g, '*')).levels;
}

/** In the order in which they are read. Each paragraph takes the direction of its first letter. */
export function textRuns(given: string): TextRun[] {
  const text = given
    .normalize('NFC')
    .replace(LINE_BREAK, '\n')
    .replace(WIDE_SPACE, ' ')
    .replaceAll('\u202F', '\u00A0');
  if (isPlain(text)) return [{ text, font: REGULAR, level: 0 }];

  const levels = levelsOf(text);
  const preferred = preferredFor(text);
  const runs: TextRun[] = [];
  let mayJoin = false;
  for (const { segment, index } of letters.segment(text)) {
    const level = levels[index] ?? 0;
    const kept = NEVER_PRINTED.test(segment) ? segment : segment.replace(WITHOUT_EFFECT, '');
    if (kept === '') continue;
    const letter = (level % 2 === 1 && bidi.getMirroredCharacter(kept)) || kept;
    const last = runs.at(-1);
    const font = fontOf(letter, last?.font, preferred);
    const joins = font !== null && followsItsScript(letter, level);
    if (last && mayJoin && joins && last.font === font && last.level === level) last.text += letter;
    else runs.push({ text: letter, font, level });
    mayJoin = joins;
  }
  return runs.flatMap((run) =>
    run.font === null || run.font === REGULAR || canShape(run.font, run.text)
      ? run
      : [...letters.segment(run.text)].map(({ segment }) => ({ ...run, text: segment, font: null })),
  );
}
