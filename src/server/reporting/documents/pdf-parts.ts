// The pieces that a PDF report is made of. They know nothing of what it says.
import type { Content, CustomTableLayout, Size, TableCell } from 'pdfmake/interfaces.js';
import { typeset, type Manuscript } from './typeset.js';

export const COLOURS = {
  ink: '#1c2430',
  muted: '#5b6675',
  rule: '#d5dae1',
  accent: '#17586b',
  alert: '#a4262c',
  tint: '#eef3f5',
};

const RULED: CustomTableLayout = {
  hLineWidth: (index) => (index === 0 ? 0 : 0.5),
  vLineWidth: () => 0,
  hLineColor: () => COLOURS.rule,
  fillColor: (row) => (row === 0 ? COLOURS.tint : null),
  paddingTop: () => 3,
  paddingBottom: () => 3,
};

const words = new Intl.Segmenter('th', { granularity: 'word' });
/** These scripts put no spaces between words, and only a dictionary knows where a line may end. */
const UNSPACED = /[\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]{21,}/gu;

/** pdfmake measures the rest of a word anew for each line that it fills, which for 20,000 letters takes minutes. */
export function withBreakableWords<Texts>(texts: Texts): Texts {
  const byWords = (phrase: string) =>
    Array.from(words.segment(phrase), ({ segment }) => segment).join('\u200B');
  const byLetters = (word: string) => word.replace(/.{20}\p{M}{0,8}(?=\P{M})/gsu, '$&\u200B');
  return JSON.parse(JSON.stringify(texts), (_, value: unknown) =>
    typeof value === 'string'
      ? value.replace(UNSPACED, byWords).replace(/[^ \n\u200B]{101,}/gu, byLetters)
      : value,
  ) as Texts;
}

export function heading(text: string): Content {
  return { text, fontSize: 11.5, bold: true, color: COLOURS.accent, margin: [0, 14, 0, 5], headlineLevel: 1 };
}

export function paragraph(text: string, color = COLOURS.ink): Content {
  return { text, color, margin: [0, 2, 0, 3] };
}

export function note(text: string): Content {
  return { text, fontSize: 8, color: COLOURS.muted, margin: [0, 3, 0, 3] };
}

export function banner(text: string, color: string): Content {
  const cell = { text, bold: true, color, margin: [4, 4, 4, 4] } satisfies TableCell;
  const layout = {
    hLineColor: () => color,
    vLineColor: () => color,
    hLineWidth: () => 0.8,
    vLineWidth: () => 0.8,
  };
  return { table: { widths: ['*'], body: [[cell]] }, layout, margin: [0, 8, 0, 8] };
}

export function table(headings: string[], widths: Size[], rows: TableCell[][]): Content {
  const header = headings.map((text) => ({ text, bold: true, color: COLOURS.muted }));
  return {
    table: { headerRows: 1, dontBreakRows: true, widths, body: [header, ...rows] },
    layout: RULED,
    fontSize: 8,
  };
}

/** Names and values, two pairs to a line. */
export function facts(pairs: [string, string][], nameWidth = 96): Content {
  const cells = pairs.map(([name, value]): TableCell[] => [{ text: name, color: COLOURS.muted }, value]);
  const half = Math.ceil(cells.length / 2);
  const body = cells.slice(0, half).map((left, index) => [...left, ...(cells[half + index] ?? ['', ''])]);
  const widths = [nameWidth, 238 - nameWidth];
  return {
    table: { widths: [...widths, ...widths], body },
    layout: 'noBorders',
    unbreakable: true,
    margin: [0, 0, 0, 4],
  };
}

/** What follows it begins a new page, unless the first has run over already. */
export const AFTER_FIRST_PAGE: Content = { text: ' ', fontSize: 1, headlineLevel: 2 };

export function renderDocument(manuscript: Manuscript): Promise<Buffer> {
  return typeset({
    defaultStyle: { fontSize: 9, color: COLOURS.ink, lineHeight: 1.1 },
    // A heading never ends a page.
    pageBreakBefore: ({ headlineLevel, startPosition }) =>
      (headlineLevel === 1 && startPosition.verticalRatio > 0.88) ||
      (headlineLevel === 2 && startPosition.pageNumber === 1),
    ...manuscript,
  });
}

/** The first document takes several times as long as the next, so a server with time to spare makes one in advance. */
export async function loadFonts(): Promise<void> {
  await renderDocument({ content: [heading('Varya'), table(['Varya'], ['*'], [['Варя, 0.1%']])] });
}
