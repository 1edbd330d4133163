// Which font file has a character. Roboto comes with pdfmake; the Noto families come from Fontsource, cut into slices.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { create, type Font } from 'fontkit';

const require = createRequire(import.meta.url);

const ROBOTO_FOLDER = join(dirname(require.resolve('pdfmake/package.json')), 'fonts/Roboto');
export const REGULAR = join(ROBOTO_FOLDER, 'Roboto-Regular.ttf');
export const BOLD = join(ROBOTO_FOLDER, 'Roboto-Medium.ttf');

const variable = (family: string) => `@fontsource-variable/noto-${family}`;
const JAPANESE = variable('sans-jp');
const KOREAN = variable('sans-kr');
/** Its one file has far more than the range that its package states. */
const MATH = '@fontsource/noto-sans-math';

const SCRIPTS = [
  'armenian',
  'georgian',
  'arabic',
  'hebrew',
  'thaana',
  'ethiopic',
  'devanagari',
  'bengali',
  'gujarati',
  'gurmukhi',
  'oriya',
  'tamil',
  'telugu',
  'kannada',
  'malayalam',
  'sinhala',
  'thai',
  'lao',
  'khmer',
];

/** In the order in which they are tried. */
const PACKAGES = [
  ...SCRIPTS.map((script) => variable(`sans-${script}`)),
  '@fontsource/noto-sans-myanmar',
  variable('serif-tibetan'),
  variable('sans'),
  MATH,
  variable('sans-symbols'),
  '@fontsource/noto-sans-symbols-2',
  variable('sans-sc'),
  variable('sans-tc'),
  JAPANESE,
  KOREAN,
  variable('emoji'),
];

/** Every family repeats these, so they are taken from one. */
const LATIN_SLICES = ['latin', 'latin-ext', 'vietnamese'];

interface Slice {
  path: string;
  /** Code points, both ends included. */
  ranges: [first: number, last: number][];
}

const slicesByPackage = new Map<string, Slice[]>();
const opened = new Map<string, Font>();

function parseRanges(list: string): Slice['ranges'] {
  return list.split(',').map((range) => {
    const [first = '', last = first] = range.replace('U+', '').split('-');
    return [parseInt(first, 16), parseInt(last, 16)];
  });
}

function readSlices(name: string): Slice[] {
  const listing = require.resolve(`${name}/unicode.json`);
  const [scope, family = ''] = name.split('/');
  // Of a font that is not variable, fontkit embeds blank glyphs from WOFF2, and sound ones from WOFF.
  const ending = scope === '@fontsource' ? '400-normal.woff' : 'wght-normal.woff2';
  const pathOf = (slice: string) =>
    join(dirname(listing), 'files', `${family}-${slice.replace(/[[\]]/g, '')}-${ending}`);
  if (name === MATH) return [{ path: pathOf('latin'), ranges: [[0, 0x10ffff]] }];
  return Object.entries(JSON.parse(readFileSync(listing, 'utf8')) as Record<string, string>)
    .filter(([slice]) => family === 'noto-sans' || !LATIN_SLICES.includes(slice))
    .map(([slice, ranges]) => ({ path: pathOf(slice), ranges: parseRanges(ranges) }));
}

function slicesOf(name: string): Slice[] {
  const slices = slicesByPackage.get(name) ?? readSlices(name);
  slicesByPackage.set(name, slices);
  return slices;
}

/** A copy for one document: a font remembers which text each glyph stood for, and that is what a reader copies out. */
export function openFont(path: string): Font {
  const font = create(readFileSync(path)) as Font;
  // The default of a variable font may be its thinnest.
  return path.endsWith('-wght-normal.woff2') ? font.getVariation({ wght: 400 }) : font;
}

function sharedFont(path: string): Font {
  const font = opened.get(path) ?? openFont(path);
  opened.set(path, font);
  return font;
}

export function hasGlyphs(path: string, text: string): boolean {
  const font = sharedFont(path);
  for (const character of text) if (!font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0)) return false;
  return true;
}

/** Having each letter is not enough where letters join. */
export function canShape(path: string, text: string): boolean {
  try {
    return sharedFont(path)
      .layout(text)
      .glyphs.every(({ id }) => id !== 0);
  } catch {
    return false;
  }
}

/** The fonts to try first for a text. Chinese characters are drawn a little otherwise in Japan and Korea. */
export function preferredFor(text: string): string[] {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return [JAPANESE];
  return /\p{Script=Hangul}/u.test(text) ? [KOREAN] : [];
}

/** The first file that has a letter together with all its marks. */
export function fallbackFor(letter: string, preferred: string[]): string | null {
  const point = letter.codePointAt(0) ?? 0;
  for (const name of [...preferred, ...PACKAGES])
    for (const { path, ranges } of slicesOf(name))
      if (ranges.some(([first, last]) => first <= point && point <= last) && hasGlyphs(path, letter))
        return path;
  return null;
}
