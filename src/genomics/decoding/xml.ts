import { Parser } from 'saxen';
import { MEGABYTE } from './bytes.js';

/** The parser scans an unfinished tag or text again with each chunk, and keeps the name of every open element. */
const MAX_TOKEN_BYTES = MEGABYTE;
const MAX_DEPTH = 64;

/** Elements are named without their namespace's prefix. */
export interface XmlVisitor {
  open?(name: string, attributes: () => Record<string, string | undefined>): void;
  close?(name: string): void;
  text?(text: string): void;
}

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Streams XML to a visitor. A DTD's entities are never expanded. */
export async function visitXml(chunks: AsyncIterable<Buffer>, visitor: XmlVisitor): Promise<void> {
  let depth = 0;
  let bytesSinceTag = 0;
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      if (++depth > MAX_DEPTH) throw new Error('The XML nests too deeply');
      bytesSinceTag = 0;
      visitor.open?.(localName(name), attributes);
    })
    .on('closeTag', (name) => {
      depth--;
      visitor.close?.(localName(name));
    })
    .on('text', (text, decode) => visitor.text?.(decode(text)))
    .on('cdata', (text) => visitor.text?.(text));
  const decoder = new TextDecoder();
  let isEmpty = true;
  for await (const chunk of chunks) {
    if ((bytesSinceTag += chunk.length) > MAX_TOKEN_BYTES) throw new Error('An XML element is too long');
    parser.write(decoder.decode(chunk, { stream: true }));
    isEmpty = false;
  }
  if (!isEmpty) parser.end();
}
