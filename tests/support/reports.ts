import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';
import { strFromU8, unzipSync } from 'fflate';

export const bytesOf = async (download) => buffer((await download).body);

/** A Word document's paragraphs, one to a line. */
export function docxText(bytes, part = 'word/document.xml') {
  return strFromU8(unzipSync(bytes)[part])
    .split('</w:p>')
    .map((xml) => [...xml.matchAll(/<w:t(?: [^>]*)?>([^<]*)</g)].map(([, text]) => text).join(''))
    .join('\n');
}

/** Each page's text, on one line. */
export async function pdfPages(bytes) {
  const { stdout } = await execa('pdftotext', ['-raw', '-', '-'], { input: bytes });
  return stdout
    .split('\f')
    .slice(0, -1)
    .map((page) => page.replace(/\s+/g, ' '));
}

export const wordReport = async ({ api }, id, options = {}) =>
  docxText(await bytesOf(api.reports.download({ id, format: 'docx', ...options })));
