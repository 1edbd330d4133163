// pdfmake has neither font fallback nor right-to-left text. Its own stages are put together here, with both added.
// They are not its public interface, so package.json names its exact version.
import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Font } from 'fontkit';
import type { Content, TDocumentDefinitions } from 'pdfmake/interfaces.js';
import { BOLD, REGULAR } from './font-files.js';
import { documentFont } from './shaped-words.js';
import { RIGHT_TO_LEFT_SCRIPT, textRuns } from './text-runs.js';

export interface Manuscript extends Pick<
  TDocumentDefinitions,
  'content' | 'defaultStyle' | 'language' | 'pageBreakBefore'
> {
  info?: { title: string; creator: string };
  footer?: (page: number, pages: number) => Content;
}

interface Inline {
  text: string;
  x: number;
  width: number;
  level?: number;
}
interface Line {
  inlines: Inline[];
}
/** In thousandths of the font's size. */
interface EmbeddedFont {
  ascender: number;
  descender: number;
}
interface Kit extends Readable {
  provideFont(family: string, isBold: boolean): EmbeddedFont;
  font(font: Font): { _font: EmbeddedFont };
  text(text: string, ...place: unknown[]): void;
  addContent(operator: string): this;
  markContent(tag: 'Span', options: { actual: string }): void;
  endMarkedContent(): void;
  end(): void;
}
interface Builder {
  registerTableLayouts(layouts: unknown): void;
  layoutDocument(...parts: unknown[]): unknown;
}
interface Painter {
  renderLine(line: Line, x: number, y: number): void;
  renderPages(pages: unknown): void;
}

const require = createRequire(import.meta.url);
const stage = <Instance>(name: string) =>
  (require(`pdfmake/js/${name}.js`) as { default: new (...parts: unknown[]) => Instance }).default;
const { tableLayouts } = require('pdfmake/js/tableLayouts.js') as { tableLayouts: unknown };
const LayoutBuilder = stage<Builder>('LayoutBuilder');

const A4 = { width: 595.28, height: 841.89, orientation: 'portrait' };
const MARGINS = { left: 46, top: 44, right: 46, bottom: 52 };
const JOINED = /[\p{M}\p{Script=Arabic}]/u;
const MARK = { color: '#ffffff', background: '#a4262c' };

/** A font's family is its file, which is opened when a text first needs it. Only Roboto has a bold. */
class Document extends stage<Kit>('PDFDocument') {
  private readonly embedded = new Map<string, EmbeddedFont>();
  private actualText: string | null = null;

  override provideFont(family: string, isBold: boolean): EmbeddedFont {
    const path = family === REGULAR && isBold ? BOLD : family;
    const font = this.embedded.get(path) ?? this.font(documentFont(path))._font;
    // Some ask for lines twice as tall as Roboto's, for which the footer has no room.
    font.ascender = Math.min(font.ascender, 1050);
    font.descender = Math.max(font.descender, -350);
    this.embedded.set(path, font);
    return font;
  }

  /** Joined glyphs do not stand one for a letter, so whoever copies or searches them is given the text itself. */
  override text(text: string, ...place: unknown[]): void {
    // A reader takes a line from left to right, and turns such words round by itself.
    const asPlaced = RIGHT_TO_LEFT_SCRIPT.test(text) ? [...text].reverse().join('') : text;
    this.actualText = JOINED.test(text) ? asPlaced : null;
    super.text(text, ...place);
  }

  /** The span lies inside the text object, where a reader knows its place on the page. */
  override addContent(operator: string): this {
    if (this.actualText && operator === 'ET') this.endMarkedContent();
    super.addContent(operator);
    if (this.actualText && operator === 'BT') this.markContent('Span', { actual: this.actualText });
    return this;
  }
}

/** Rule L2 of the bidirectional algorithm: each stretch of a level or above is turned round, the deepest first. */
function inVisualOrder(inlines: Inline[], level = 0): Inline[] {
  const pieces: Inline[][] = [];
  for (let start = 0, end = 1; start < inlines.length; start = end++) {
    const isDeeper = (index: number) => (inlines[index]?.level ?? 0) > level;
    while (isDeeper(start) && isDeeper(end)) end++;
    const piece = inlines.slice(start, end);
    pieces.push(isDeeper(start) ? inVisualOrder(piece, level + 1) : piece);
  }
  return (level % 2 === 1 ? pieces.reverse() : pieces).flat();
}

class Renderer extends stage<Painter>('Renderer') {
  override renderLine(line: Line, x: number, y: number): void {
    if (line.inlines.some(({ level }) => level)) {
      const printed = line.inlines.slice(0, line.inlines.findLastIndex(({ text }) => text.trim()) + 1);
      let left = printed[0]?.x ?? 0;
      line.inlines = inVisualOrder(printed);
      for (const inline of line.inlines) {
        inline.x = left;
        left += inline.width;
      }
    }
    super.renderLine(line, x, y);
  }
}

function markOf(letter: string): string {
  const code = (character: string) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return [...letter].map((character) => `[U+${code(character).padStart(4, '0')}]`).join('');
}

/** pdfmake drops the style of a text that has parts and is itself a part, so each run gets its own copy. */
function inlinesOf(content: unknown, style: object = {}): object[] {
  if (Array.isArray(content)) return content.flatMap((part) => inlinesOf(part, style));
  if (typeof content === 'object' && content !== null && 'text' in content)
    return inlinesOf(content.text, { ...style, ...content });
  return textRuns(String(content)).map(({ text, font, level }) =>
    font === null ? { ...style, ...MARK, text: markOf(text), level } : { ...style, text, font, level },
  );
}

const CONTAINERS = ['stack', 'columns', 'ul', 'ol', 'table', 'body'];

function withFonts(node: unknown): unknown {
  if (typeof node === 'string') return { text: inlinesOf(node) };
  if (Array.isArray(node)) return node.map(withFonts);
  if (typeof node !== 'object' || node === null) return node;
  if ('text' in node) return { ...node, text: inlinesOf(node.text) };
  return Object.fromEntries(
    Object.entries(node).map(([key, value]) => [key, CONTAINERS.includes(key) ? withFonts(value) : value]),
  );
}

/** An A4 document of text, lists and tables. A character that no font has is shown by its number, white on red. */
export function typeset(manuscript: Manuscript): Promise<Buffer> {
  const { content, defaultStyle, footer, info, language, pageBreakBefore } = manuscript;
  const options = {
    size: [A4.width, A4.height],
    autoFirstPage: false,
    font: null,
    lang: language,
    info: info ? { Title: info.title, Creator: info.creator } : {},
  };
  const document = new Document({}, {}, {}, {}, options, null, () => false);
  const builder = new LayoutBuilder(A4, MARGINS, null);
  builder.registerTableLayouts(tableLayouts);
  const pages = builder.layoutDocument(
    withFonts(content),
    document,
    {},
    { ...defaultStyle, font: REGULAR },
    undefined,
    undefined,
    footer && ((page: number, count: number) => withFonts(footer(page, count))),
    undefined,
    pageBreakBefore,
  );
  new Renderer(document).renderPages(pages);
  document.end();
  return buffer(document);
}
