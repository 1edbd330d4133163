// Shaping its words takes a third of a report's time, and most of them are the same in every report.
import type { Font, GlyphRun } from 'fontkit';
import { BOLD, openFont, REGULAR } from './font-files.js';

/** No glyph stands for two of these, so a font that shapes nothing else always copies out the right text. */
const PLAIN_WORD = /^[ -~А-яЁё]{1,40}$/;
const MAX_WORDS = 20_000;

const shapers = new Map<string, { font: Font; runs: Map<string, GlyphRun> }>();

function shaped(path: string, word: string): GlyphRun {
  const shaper = shapers.get(path) ?? { font: openFont(path), runs: new Map<string, GlyphRun>() };
  shapers.set(path, shaper);
  if (shaper.runs.size >= MAX_WORDS) shaper.runs.clear();
  const run = shaper.runs.get(word) ?? shaper.font.layout(word);
  shaper.runs.set(word, run);
  // The document scales the positions in place.
  return Object.create(run, {
    positions: { value: run.positions.map((position) => ({ ...position })) },
  }) as GlyphRun;
}

/** As `openFont`, but it takes plain words from those that earlier documents have had shaped. */
export function documentFont(path: string): Font {
  const font = openFont(path);
  if (path !== REGULAR && path !== BOLD) return font;
  const ownLayout = font.layout.bind(font);
  font.layout = ((text: string, features?: string[]) =>
    !features && PLAIN_WORD.test(text) ? shaped(path, text) : ownLayout(text, features)) as Font['layout'];
  return font;
}
