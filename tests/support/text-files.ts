import { crc32, deflateRawSync } from 'node:zlib';
import { scratchFile } from './files.js';

/** A file as the readers take it. */
export const source = (content: string | Uint8Array, name = 'file.txt') => ({
  path: scratchFile(name, content),
  name,
});

export async function collect<Item>(batches: AsyncIterable<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const batch of batches) for (const item of batch) items.push(item);
  return items;
}

/** Covers ASCII and the Russian letters from А to я. */
export const windows1251 = (text: string) =>
  Buffer.from(
    [...text].map((letter) => letter.charCodeAt(0)).map((code) => (code < 128 ? code : code - 0x350)),
  );

export function zip(entries: Record<string, string | Buffer>): Buffer {
  const [bodies, listing]: Buffer[][] = [[], []];
  const numbers = (...fields: [bytes: number, value: number][]) =>
    Buffer.concat(fields.map(([bytes, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, bytes)));
  for (const [name, content] of Object.entries(entries)) {
    const [plain, packed] = [Buffer.from(content), deflateRawSync(content)];
    const facts = numbers(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(plain)],
      [4, packed.length],
      [4, plain.length],
      [2, name.length],
      [2, 0],
    );
    const offset = Buffer.concat(bodies).length;
    bodies.push(numbers([4, 0x04034b50]), facts, Buffer.from(name), packed);
    listing.push(
      numbers([4, 0x02014b50], [2, 20]),
      facts,
      Buffer.alloc(10),
      numbers([4, offset]),
      Buffer.from(name),
    );
  }
  const [body, directory, count] = [
    Buffer.concat(bodies),
    Buffer.concat(listing),
    Object.keys(entries).length,
  ];
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, count],
    [2, count],
    [4, directory.length],
    [4, body.length],
    [2, 0],
  );
  return Buffer.concat([body, directory, end]);
}

/** The smallest XLSX workbook with this XML as its sheet's data, and any further parts under `xl/`. */
export function workbookOf(data: string | Buffer, parts: Record<string, string | Buffer> = {}): Buffer {
  const relations = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${relations}"><sheets><sheet name="A" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="rId1" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': Buffer.concat(
      ['<worksheet><sheetData>', data, '</sheetData></worksheet>'].map((piece) => Buffer.from(piece)),
    ),
    ...Object.fromEntries(Object.entries(parts).map(([name, content]) => [`xl/${name}`, content])),
  });
}

export function workbook(rows: (string | number)[][]): Buffer {
  const cell = (value: string | number, at: string) =>
    typeof value === 'number'
      ? `<c r="${at}"><v>${value}</v></c>`
      : `<c r="${at}" t="inlineStr"><is><t>${value.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</t></is></c>`;
  const data = rows.map(
    (row, line) =>
      `<row r="${line + 1}">${row.map((value, at) => cell(value, 'ABCDEFGHIJKL'[at] + (line + 1))).join('')}</row>`,
  );
  return workbookOf(data.join(''));
}
