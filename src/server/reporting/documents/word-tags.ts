// The `{{ }}` tags of a Word template. docx-templates takes all that follows an unclosed one for a part of it, and
// drops that without a word, so the tags are read here first.
import type JSZip from 'jszip';
import { Parser } from 'saxen';
import { InputError } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import { LIST_FIELDS, TEXT_FIELDS } from './fields.js';

interface Paragraph {
  /** The file in the package. */
  part: string;
  /** From 1, among the part's paragraphs that have text. */
  number: number;
  text: string;
}

/** The parts that docx-templates fills. */
const FILLED_PART = /^word\/[^/]+\.xml$/;
/** A further brace beside it is a slip, and would be printed. */
const TAG = /(?<!{){{(?!\s*}})([^{}]+)}}(?!})/g;
const FIELDS = [...TEXT_FIELDS, ...Object.keys(LIST_FIELDS)].join('|');
/** A lone brace is a form's own text, unless it stands by what only a tag would hold. */
const STRAY = new RegExp(`{{|}}|{\\s*(?:(?:${FIELDS}|\\$\\w+\\.\\w+)\\s*}|(?:FOR|IF|END-FOR|END-IF)\\b)`);
const QUOTED = { before: 20, after: 40 };

/** Word splits a tag into runs wherever it was edited, and a text box has paragraphs inside a paragraph. */
function paragraphsOf(part: string, xml: string): Paragraph[] {
  const all: { text: string }[] = [];
  const open: { text: string }[] = [];
  let isInText = false;
  new Parser()
    .on('openTag', (name) => {
      isInText = name === 'w:t';
      if (name !== 'w:p') return;
      const paragraph = { text: '' };
      all.push(paragraph);
      open.push(paragraph);
    })
    .on('closeTag', (name) => {
      isInText = false;
      if (name === 'w:p') open.pop();
    })
    .on('text', (text, decode) => {
      const paragraph = open.at(-1);
      if (isInText && paragraph) paragraph.text += decode(text);
    })
    .write(xml)
    .end();
  return all.filter(({ text }) => text.trim() !== '').map(({ text }, at) => ({ part, number: at + 1, text }));
}

/** For each part. */
export async function readParagraphs(zip: JSZip): Promise<Paragraph[][]> {
  const parts: Paragraph[][] = [];
  for (const part of zip.file(FILLED_PART)) parts.push(paragraphsOf(part.name, await part.async('string')));
  return parts;
}

function faultAt(file: string, { part, number, text }: Paragraph, index: number, kind: string): InputError {
  const area = /^word\/(document|header|footer)/.exec(part)?.[1] ?? 'notes';
  const place: Message = { key: `report:template.place.${area}`, params: { number } };
  const start = Math.max(0, index - QUOTED.before);
  const end = index + QUOTED.after;
  const quote = `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
  return new InputError('report:template.badTag', {
    file,
    place,
    quote,
    fault: { key: `report:template.fault.${kind}` },
  });
}

/** Each tag opens and closes within its paragraph, and holds something. */
export function requireWholeTags(parts: Paragraph[][], file: string): void {
  for (const paragraph of parts.flat()) {
    // Blanked and not removed, so that places stay.
    const stray = STRAY.exec(paragraph.text.replace(TAG, (tag) => ' '.repeat(tag.length)));
    if (stray) throw faultAt(file, paragraph, stray.index, 'braces');
  }
}

/** The one fault that loses text. A template that was added with a lesser one goes on working. */
export function requireNothingDropped(parts: Paragraph[][], file: string): void {
  for (const paragraphs of parts) {
    const last = paragraphs.findLast(({ text }) => text.includes('{{') || text.includes('}}'));
    const index = last?.text.lastIndexOf('{{') ?? -1;
    if (last && index > last.text.lastIndexOf('}}')) throw faultAt(file, last, index, 'braces');
  }
}

/** Each FOR and IF is well formed, and is closed by its own END, the inner one first. */
export function requireClosedBlocks(parts: Paragraph[][], file: string): void {
  for (const paragraphs of parts) {
    const open: { end: string; paragraph: Paragraph; index: number }[] = [];
    for (const paragraph of paragraphs)
      for (const { 1: content = '', index } of paragraph.text.matchAll(TAG)) {
        const [word = '', ...rest] = content.trim().split(/\s+/);
        const command = word.toUpperCase();
        if (command === 'FOR' && (rest.length !== 3 || rest[1]?.toUpperCase() !== 'IN'))
          throw faultAt(file, paragraph, index, 'badFor');
        if (command === 'FOR') open.push({ end: `END-FOR ${rest[0]}`, paragraph, index });
        if (command === 'IF') open.push({ end: 'END-IF', paragraph, index });
        if (command !== 'END-FOR' && command !== 'END-IF') continue;
        const end = [command, ...rest].join(' ');
        const inner = open.pop();
        if (inner?.end === end) continue;
        const isInnerUnclosed = inner && open.some((outer) => outer.end === end);
        throw isInnerUnclosed
          ? faultAt(file, inner.paragraph, inner.index, 'unclosed')
          : faultAt(file, paragraph, index, 'unopened');
      }
    const left = open.pop();
    if (left) throw faultAt(file, left.paragraph, left.index, 'unclosed');
  }
}
