// The few pieces of WordprocessingML that Varya writes itself. Widths are in twentieths of a point, sizes in halves.
import JSZip from 'jszip';

const MAIN = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const WORD_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml';
export const DOCX_TYPE = `${WORD_TYPE}.document`;

const STYLES = {
  Normal: [
    '<w:spacing w:after="60"/>',
    '<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="18"/>',
  ],
  Title: ['', '<w:b/><w:color w:val="17586B"/><w:sz w:val="36"/>'],
  Heading1: [
    '<w:keepNext/><w:spacing w:before="240" w:after="80"/>',
    '<w:b/><w:color w:val="17586B"/><w:sz w:val="23"/>',
  ],
  Emphatic: ['<w:keepNext/><w:spacing w:before="80"/>', '<w:b/>'],
  Muted: ['', '<w:color w:val="5B6675"/>'],
  Warning: ['', '<w:color w:val="A4262C"/>'],
};
export type Style = keyof typeof STYLES;

/** XML cannot hold them, and Word refuses a file that has one. */
export const withoutControlCharacters = (text: string): string =>
  text.replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, '');

function run(text: string, properties = ''): string {
  const escaped = withoutControlCharacters(text)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${escaped.replaceAll('\n', ' ')}</w:t></w:r>`;
}

export const paragraph = (text: string, style: Style = 'Normal'): string =>
  `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr>${run(text)}</w:p>`;

export const PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>';

const EMPHASES = {
  plain: { isBold: false, colour: '000000', halfPoints: 18 },
  strong: { isBold: true, colour: '000000', halfPoints: 20 },
  heading: { isBold: true, colour: '17586B', halfPoints: 23 },
  alert: { isBold: true, colour: 'A4262C', halfPoints: 20 },
};
export type Emphasis = keyof typeof EMPHASES;

/** For a laboratory's own template. It states its whole look, so that no style of that template can hide it. */
export function addedParagraph(text: string, emphasis: Emphasis = 'plain'): string {
  const { isBold, colour, halfPoints } = EMPHASES[emphasis];
  const layout = [
    emphasis === 'heading' ? '<w:keepNext/>' : '',
    '<w:shd w:val="clear" w:color="auto" w:fill="FFFFFF"/>',
    `<w:spacing w:before="${emphasis === 'heading' ? 240 : 0}" w:after="60" w:line="240" w:lineRule="auto"/>`,
  ];
  const font = `${isBold ? '<w:b/>' : ''}<w:vanish w:val="0"/><w:color w:val="${colour}"/><w:sz w:val="${halfPoints}"/>`;
  return `<w:p><w:pPr>${layout.join('')}</w:pPr>${run(text, font)}</w:p>`;
}

/** Each cell is one or more paragraphs. */
export function table(widths: number[], rows: string[][]): string {
  const rule = (side: string) => `<w:${side} w:val="single" w:sz="4" w:color="D5DAE1"/>`;
  const cells = (row: string[]) =>
    widths.map(
      (width, index) =>
        `<w:tc><w:tcPr><w:tcW w:w="${width}" w:type="dxa"/></w:tcPr>${row[index] ?? '<w:p/>'}</w:tc>`,
    );
  return [
    `<w:tbl><w:tblPr><w:tblBorders>${rule('bottom')}${rule('insideH')}</w:tblBorders><w:tblLayout w:type="fixed"/></w:tblPr>`,
    `<w:tblGrid>${widths.map((width) => `<w:gridCol w:w="${width}"/>`).join('')}</w:tblGrid>`,
    ...rows.map((row) => `<w:tr><w:trPr><w:cantSplit/></w:trPr>${cells(row).join('')}</w:tr>`),
    '</w:tbl>',
  ].join('');
}

/** An A4 document. In the footer, `PAGE` and `NUMPAGES` become Word's page fields. */
export function wordDocument(body: string, footer: string): Promise<Buffer> {
  const part = (tag: string, content: string) =>
    `<w:${tag} xmlns:w="${MAIN}" xmlns:r="${RELATION}">${content}</w:${tag}>`;
  const relations = (targets: Record<string, string>) =>
    `<Relationships xmlns="${PACKAGE}/relationships">${Object.entries(targets)
      .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATION}/${type}" Target="${target}"/>`)
      .join('')}</Relationships>`;
  const types = Object.entries({ document: 'document.main', styles: 'styles', footer1: 'footer' }).map(
    ([name, type]) => `<Override PartName="/word/${name}.xml" ContentType="${WORD_TYPE}.${type}+xml"/>`,
  );
  const styles = Object.entries(STYLES).map(
    ([name, [layout, font]]) =>
      `<w:style w:type="paragraph" w:styleId="${name}"${name === 'Normal' ? ' w:default="1"' : ''}><w:name w:val="${name}"/>` +
      `${name === 'Normal' ? '' : '<w:basedOn w:val="Normal"/>'}<w:pPr>${layout}</w:pPr><w:rPr>${font}</w:rPr></w:style>`,
  );
  const footerRuns = footer
    .split(/\b(PAGE|NUMPAGES)\b/)
    .map((text, index) =>
      index % 2 ? `<w:fldSimple w:instr="${text}">${run('1')}</w:fldSimple>` : run(text),
    );
  const page =
    '<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>' +
    '<w:pgMar w:top="900" w:right="950" w:bottom="1100" w:left="950" w:header="500" w:footer="500" w:gutter="0"/></w:sectPr>';
  const files = {
    '[Content_Types].xml':
      `<Types xmlns="${PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/>` +
      `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations({ officeDocument: 'word/document.xml' }),
    'word/_rels/document.xml.rels': relations({ styles: 'styles.xml', footer: 'footer1.xml' }),
    'word/document.xml': part('document', `<w:body>${body}${page}</w:body>`),
    'word/styles.xml': part('styles', styles.join('')),
    'word/footer1.xml': part('ftr', `<w:p>${footerRuns.join('')}</w:p>`),
  };
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';
  const zip = new JSZip();
  for (const [name, xml] of Object.entries(files))
    zip.file(name, declaration + xml, { createFolders: false });
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
