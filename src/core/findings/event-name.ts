import { canonicalContig } from '../variants/variant.js';

/** A large event as a person names it. */
export interface EventName {
  /** Canonical. */
  contig: string;
  /** Its first base, or the one before it. */
  from: number;
  to?: number;
  alt: string;
}

const ALT = String.raw`<[^>]+>|(?:DEL|DUP|INV|INS|CNV)[\w:]*|[A-Z]*[[\]]\S+[[\]][A-Z]*`;
/** As Varya prints it, with or without the genes before it. */
const PRINTED = new RegExp(String.raw`(?:^|\s)([\w.]+):(\d+)(?:-(\d+))?\s+(${ALT})$`);
const KEY = /^([\w.]+)-(\d+)-[A-Z]+-(<[^>]+>)(?:-(\d+))?$/;

/** `chr17:43115001-43130000 <DEL>`, also without the brackets; or a key, also without its end. */
export function parseEventName(text: string): EventName | undefined {
  const [, printedContig, first, last, printedAlt] = PRINTED.exec(text.trim()) ?? [];
  const [, contig = printedContig, from = first, alt = printedAlt, to = last] = KEY.exec(text.trim()) ?? [];
  if (!contig || !alt) return undefined;
  return {
    contig: canonicalContig(contig),
    from: Number(from),
    to: to === undefined ? undefined : Number(to),
    alt: /[<[\]]/.test(alt) ? alt : `<${alt}>`,
  };
}
