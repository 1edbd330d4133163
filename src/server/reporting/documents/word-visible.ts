// The text of a Word document that a reader sees: not what is hidden, deleted, too small, or the colour of its ground.
import type JSZip from 'jszip';
import { Parser } from 'saxen';

interface Look {
  isHidden?: boolean;
  colour?: string;
  ground?: string;
  halfPoints?: number;
}
type Attributes = Record<string, string | undefined>;
type Styles = Map<string, { basedOn?: string; look: Look }>;

const MIN_HALF_POINTS = 10;
/** Of 255. */
const MIN_CONTRAST = 40;
/** Word itself stops at about this many styles that rest on one another. */
const MAX_STYLE_DEPTH = 16;
/** The key of the document's defaults, and with its type that of a default style. No style's id has a space. */
const DEFAULT = ' default';

const HOLDERS = ['w:tbl', 'w:tc', 'w:p', 'w:r'];
const STYLE_NAMES = ['w:tblStyle', 'w:pStyle', 'w:rStyle'];
/** Deleted text, earlier formatting, the copy of a text box for old programs, and a style's look for some cells only. */
const IGNORED = /^(w:(del|moveFrom|\w+PrChange|tblStylePr)|mc:Fallback)$/;

/** Calls back with each element's ancestors, the nearest last. */
function walk(
  xml: string,
  on: {
    open(name: string, attributes: Attributes, path: string[]): void;
    close?(name: string): void;
    text?(text: string): void;
  },
): void {
  const path: string[] = [];
  const isIgnored = () => path.some((name) => IGNORED.test(name));
  new Parser()
    .on('openTag', (name, attributes) => {
      if (!isIgnored()) on.open(name, attributes(), path);
      path.push(name);
    })
    .on('closeTag', (name) => {
      path.pop();
      if (!isIgnored()) on.close?.(name);
    })
    .on('text', (text, decode) => {
      if (path.at(-1) === 'w:t' && !isIgnored()) on.text?.(decode(text));
    })
    .write(xml)
    .end();
}

function lookOf(name: string, attributes: Attributes): Look {
  const value = attributes['w:val'];
  if (name === 'w:vanish') return { isHidden: !['0', 'false', 'off'].includes(value ?? '') };
  if (name === 'w:color') return { colour: value };
  if (name === 'w:sz') return { halfPoints: Number(value) };
  const fill = attributes['w:fill'];
  return name === 'w:shd' && fill && fill !== 'auto' ? { ground: fill } : {};
}

function readStyles(xml: string | undefined): Styles {
  let style: { basedOn?: string; look: Look } = { look: {} };
  const styles: Styles = new Map([[DEFAULT, style]]);
  if (xml)
    walk(xml, {
      open(name, attributes) {
        if (name === 'w:style') {
          style = { look: {} };
          styles.set(attributes['w:styleId'] ?? '', style);
          if (attributes['w:default'] === '1') styles.set(`${DEFAULT} ${attributes['w:type']}`, style);
        } else if (name === 'w:basedOn') style.basedOn = attributes['w:val'];
        else Object.assign(style.look, lookOf(name, attributes));
      },
    });
  return styles;
}

function lookOfStyle(styles: Styles, id: string | undefined, depth = 0): Look {
  const style = styles.get(id ?? '');
  if (!style || depth > MAX_STYLE_DEPTH) return {};
  return { ...lookOfStyle(styles, style.basedOn, depth + 1), ...style.look };
}

function brightness(colour: string): number {
  const rgb = parseInt(colour, 16);
  return 0.299 * (rgb >> 16) + 0.587 * ((rgb >> 8) & 255) + 0.114 * (rgb & 255);
}

function isSeen({
  isHidden,
  colour = 'auto',
  ground = 'FFFFFF',
  halfPoints = MIN_HALF_POINTS,
}: Look): boolean {
  const standsOut = colour === 'auto' || Math.abs(brightness(colour) - brightness(ground)) >= MIN_CONTRAST;
  return !isHidden && standsOut && halfPoints >= MIN_HALF_POINTS;
}

function visibleIn(xml: string, styles: Styles): string {
  const holders: { named: Look; own: Look }[] = [];
  const texts: string[] = [];
  walk(xml, {
    open(name, attributes, path) {
      const holder = holders.at(-1);
      if (HOLDERS.includes(name))
        holders.push({ named: name === 'w:p' ? lookOfStyle(styles, `${DEFAULT} paragraph`) : {}, own: {} });
      // What a paragraph says of runs is of its closing mark alone.
      else if (!holder || (path.at(-1) === 'w:rPr' && path.at(-2) !== 'w:r')) return;
      else if (STYLE_NAMES.includes(name)) holder.named = lookOfStyle(styles, attributes['w:val']);
      else Object.assign(holder.own, lookOf(name, attributes));
    },
    close(name) {
      if (HOLDERS.includes(name)) holders.pop();
    },
    text(text) {
      const look = holders.reduce<Look>(
        (outer, { named, own }) => ({ ...outer, ...named, ...own }),
        lookOfStyle(styles, DEFAULT),
      );
      if (isSeen(look)) texts.push(text);
    },
  });
  return texts.join('');
}

/** Those for first and even pages are shown only under further settings, and so do not count. */
async function headersAndFooters(zip: JSZip, main: string, xml: string): Promise<string[]> {
  const ids = new Set<string | undefined>();
  walk(xml, {
    open(name, attributes) {
      if (/^w:(header|footer)Reference$/.test(name) && attributes['w:type'] === 'default')
        ids.add(attributes['r:id']);
    },
  });
  // A first page with its own header may be the only page.
  if (ids.size === 0 || /<w:titlePg\s*\/>/.test(xml)) return [];
  const parts: string[] = [];
  const relations = await zip.file(main.replace(/[^/]+$/, '_rels/$&.rels'))?.async('string');
  if (relations)
    walk(relations, {
      open(_, { Id, Target = '' }) {
        if (Id && ids.has(Id)) parts.push(`word/${Target.split('/').at(-1)}`);
      },
    });
  return Promise.all(parts.flatMap((name) => zip.file(name)?.async('string') ?? []));
}

/** With nothing between paragraphs. `xml` is the main part, which is named `main`. */
export async function visibleText(zip: JSZip, main: string, xml: string): Promise<string> {
  const styles = readStyles(await zip.file('word/styles.xml')?.async('string'));
  return [xml, ...(await headersAndFooters(zip, main, xml))].map((part) => visibleIn(part, styles)).join('');
}
