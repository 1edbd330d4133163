import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { renderDocx } from '../../src/server/reporting/documents/docx.js';
import { LIST_FIELDS, TEXT_FIELDS } from '../../src/server/reporting/documents/fields.js';
import { paragraph, table, wordDocument } from '../../src/server/reporting/documents/word-xml.js';
import { scratch, scratchFile } from '../support/files.js';
import { bytesOf, docxText, wordReport } from '../support/reports.js';
import { analyse, attach, importedSample, registerDemo, testServer } from '../support/server.js';

let server, staff, user, sample;

const documentOf = (...lines) => wordDocument(lines.map((line) => paragraph(line)).join(''), '');
const withPart = async (name, bytes) =>
  zipSync({ ...unzipSync(await documentOf('x')), [name]: bytes }, { level: 1, mem: 4 });
const attached = async (bytes) =>
  attach(staff, scratchFile('form.docx', Buffer.from(await bytes)), 'template');
const add = async (bytes, fields = {}) =>
  staff.api.reportTemplates.create({ name: 'Form', type_vc: 'germ', file: await attached(bytes), ...fields });

beforeAll(async () => {
  server = await testServer();
  [staff, user] = [await server.user('support'), await server.user()];
  const project = await user.api.projects.create({
    name: 'Templates',
    panel: (await registerDemo(server)).id,
  });
  sample = await analyse(user, await importedSample(user, project, 'S1'));
});

it("uses the user's template, else the default for the type, else the starter, and marks each as a draft", async () => {
  const { reportTemplates, users } = staff.api;
  const report = () => wordReport(user, sample.id);
  const somatic = await add(documentOf('Somatic'), { type_vc: 'somat', default: true });
  expect(await report()).toMatch(/^Draft\..*\nSequencing report/);
  const first = await add(documentOf('First {{sample}}'), { default: true });
  await add(documentOf('Second {{ sample }}'), { default: true });
  expect((await reportTemplates.list({ type_vc: 'germ' })).results.map((each) => each.default)).toEqual([
    true,
    false,
  ]);
  expect(await report()).toMatch(/^Draft\.[^]*\nSecond S1/);

  await expect(user.api.accounts.updateMe({ report_template_germ: somatic.id })).rejects.toThrow(
    'of this type (germline)',
  );
  await expect(users.update({ id: user.id, report_template_somat: first.id })).rejects.toThrow(
    'of this type (somatic)',
  );
  await user.api.accounts.updateMe({ report_template_germ: first.id });
  expect(await report()).toContain('First S1');
  await reportTemplates.update({ id: first.id, file: await attached(documentOf('Edited {{sample}}')) });
  expect(await report()).toContain('Edited S1');
  expect(docxText(await bytesOf(user.api.reportTemplates.download({ id: first.id })))).toContain(
    'Edited {{sample}}',
  );
  await reportTemplates.remove({ id: first.id });
  expect((await users.get({ id: user.id })).report_template_germ).toBeNull();
  expect(await report()).toContain('Second S1');
});

it('accepts its own starter, and fills in every field that it lists', async () => {
  const { reportTemplates } = user.api;
  await add(await bytesOf(reportTemplates.starter()));
  const { results } = await reportTemplates.fields();
  expect(
    results.flatMap((field) => [field, ...field.columns]).filter(({ label }) => label.startsWith('field.')),
  ).toEqual([]);
  const lines = results.flatMap(({ name, columns }) =>
    columns.length === 0
      ? `{{${name}}}`
      : [
          `{{FOR row IN ${name}}}`,
          ...columns.map((column) => `${name}.${column.name}={{$row.${column.name}}}`),
          '{{END-FOR row}}',
        ],
  );
  await add(documentOf(...lines), { default: true });
  const [variant] = (await user.api.variants.list({ sample_id: sample.id })).results;
  await user.api.variants.decide({ id: sample.id, variant_id: variant.id, in_report: true });
  const text = await wordReport(user, sample.id);
  expect(text).toContain(`findings.protein=${variant.protein}`);
  expect(text).toContain('findings.zygosity=heterozygous');
});

it('refuses a template that holds code, and runs none of it even unchecked', async () => {
  const trace = join(scratch(), 'ran');
  const code = `sample.constructor.constructor('return process')().getBuiltinModule('fs').writeFileSync('${trace}', '')`;
  for (const command of [
    code,
    `EXEC ${code}`,
    `IF ${code}`,
    `FOR x IN ${code}`,
    `IMAGE ${code}`,
    `HTML ${code}`,
    '1 + 1',
    'sample.constructor',
    'constructor',
  ]) {
    const bytes = await documentOf(`{{${command}}}`);
    await expect(add(bytes), command).rejects.toThrow('cannot run code');
    await expect(
      renderDocx({ name: 'form.docx', bytes }, { sample: 'S1', notices: [] }, 'en'),
      command,
    ).rejects.toThrow('cannot run code');
  }
  expect(existsSync(trace)).toBe(false);
});

it.each([
  ['is not a Word document', () => Buffer.from('plain text')],
  ['is not a Word document', () => zipSync({ 'xl/workbook.xml': new Uint8Array(1) })],
  ['macros', () => withPart('word/vbaProject.bin', new Uint8Array(1))],
  [
    '“$row.gen” is not a field',
    () =>
      documentOf(
        '{{IF findings.length}}',
        '{{FOR row IN findings}}',
        '{{$row.gen}}',
        '{{END-FOR row}}',
        '{{END-IF}}',
      ),
  ],
  ['“patinet” is not a field', () => wordDocument(paragraph('x'), '{{patinet}}')],
  ['END-FOR', () => documentOf('{{FOR row IN findings}}', '{{$row.gene}}')],
  ['40 MB', () => withPart('word/media/large.png', new Uint8Array(41 * 1024 ** 2))],
  ['4 MB', () => withPart('word/footer1.xml', new Uint8Array(5 * 1024 ** 2))],
])('refuses a file with the reason: %s', async (reason, bytes) => {
  await expect(add(bytes())).rejects.toThrow(reason);
});

describe('a malformed tag', () => {
  const runs = (...texts) => `<w:p>${texts.map((text) => `<w:r><w:t>${text}</w:t></w:r>`).join('')}</w:p>`;

  it.each([
    ['Patient: {{full_name}', 'not whole'],
    ['{{full_name', 'not whole'],
    ['{{full_name}, {{sample}}', 'not whole'],
    ['{full_name}}', 'not whole'],
    ['full_name}}', 'not whole'],
    ['{full_name}', 'not whole'],
    ['{ {full_name} }', 'not whole'],
    ['{{full_name}}}', 'not whole'],
    ['{{{full_name}}', 'not whole'],
    ['{{ }}', 'not whole'],
    ['{IF conclusion}', 'not whole'],
    ['{{FOR findings}}', 'a loop is written'],
    ['{{FOR row IN findings}}', 'not closed'],
    ['{{IF conclusion}}', 'not closed'],
    ['{{END-IF}}', 'does not fit'],
    ['{{END-FOR row}}', 'does not fit'],
  ])('is refused with its place: %s', async (line, fault) => {
    const { message } = await add(documentOf('{{sample}}', '', line, 'The rest')).catch((error) => error);
    expect(message).toContain(`form.docx, paragraph 2, at “${line}”`);
    expect(message).toContain(fault);
  });

  it('is found in a footer, across runs, and as the inner of two blocks', async () => {
    await expect(add(wordDocument(paragraph('x'), '{{patient}'))).rejects.toThrow('paragraph 1 of a footer');
    await expect(add(wordDocument(runs('{', '{sam', 'ple}'), ''))).rejects.toThrow('at “{{sample}”');
    await expect(add(documentOf('{{FOR a IN limits}}', '{{IF $a.text}}', '{{END-FOR a}}'))).rejects.toThrow(
      'paragraph 2, at “{{IF $a.text}}”: this FOR or IF is not closed',
    );
  });

  it("is not seen in a tag that Word has split, in neighbours, or in a form's own braces", async () => {
    await add(wordDocument(runs('{', '{sam', 'ple}', '}{{sex}} {see overleaf}'), ''));
  });

  it('stops a template that was added earlier from dropping the text after it', async () => {
    const bytes = await documentOf('{{sample}}', '{{full_name}', 'The findings');
    await expect(
      renderDocx({ name: 'old.docx', bytes }, { sample: 'S1', notices: [] }, 'en'),
    ).rejects.toThrow('old.docx, paragraph 2');
  });
});

describe('what no template can leave out', () => {
  const text = {
    notices: [],
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, ''])),
    outcome: 'Negative result.',
    ...Object.fromEntries(Object.keys(LIST_FIELDS).map((list) => [list, []])),
    limitations: [{ text: 'Exon 2 & its <splice> site\nwere not read.' }],
    limits: [{ text: 'Large deletions are not looked for.' }, { text: 'Nor are repeats.' }],
    signatures: [
      { role: 'Signed', signer: 'Anna Author', signed: '01.02.2026' },
      { role: 'Reviewed', signer: 'Boris Second', signed: '02.02.2026' },
    ],
  };
  const REQUIRED = [
    'Negative result.',
    'Exon 2',
    'Large deletions',
    'Nor are repeats',
    'Anna Author',
    'Boris Second',
  ];
  const ALL =
    '{{outcome}}{{FOR a IN limitations}}{{$a.text}}{{END-FOR a}}{{FOR b IN limits}}{{$b.text}}{{END-FOR b}}' +
    '{{FOR c IN signatures}}{{$c.signer}} {{$c.signed}}{{END-FOR c}}';
  const styled = (run: string, layout = '', content = ALL) =>
    `<w:p><w:pPr>${layout}</w:pPr><w:r><w:rPr>${run}</w:rPr><w:t>${content}</w:t></w:r></w:p>`;
  const filled = async (bytes) => renderDocx({ name: 'form.docx', bytes: await bytes }, text, 'en');
  const counts = (printed: string) => REQUIRED.map((part) => printed.split(part).length - 1);
  const times = (count: number) => REQUIRED.map(() => count);

  async function withHiddenNormal(body: string) {
    const files = unzipSync(await wordDocument(body, ''));
    const styles = strFromU8(files['word/styles.xml']).replace('<w:sz w:val="18"/>', '<w:vanish/>');
    return zipSync({ ...files, 'word/styles.xml': strToU8(styles) });
  }

  it.each([
    ['names none of it', () => documentOf('A form'), 1],
    ['has it under a false condition', () => documentOf('{{IF conclusion}}', ALL, '{{END-IF}}'), 1],
    ['has it all', () => documentOf(ALL), 1],
    [
      'has it white on dark',
      () => wordDocument(styled('<w:color w:val="FFFFFF"/>', '<w:shd w:fill="000080"/>'), ''),
      1,
    ],
    ["hides only a paragraph's mark", () => wordDocument(styled('', '<w:rPr><w:vanish/></w:rPr>'), ''), 1],
    ['hides it', () => wordDocument(styled('<w:vanish/>'), ''), 2],
    ['has it white on white', () => wordDocument(styled('<w:color w:val="FEFEFE"/>'), ''), 2],
    ['has it too small to read', () => wordDocument(styled('<w:sz w:val="2"/>'), ''), 2],
    ['hides it by an inherited style', () => withHiddenNormal(paragraph(ALL, 'Muted')), 2],
  ])('is there to be seen once, when a template %s', async (_, bytes, copiesInXml) => {
    expect(counts(docxText(await filled(bytes())))).toEqual(times(copiesInXml));
  });

  it("has a tumour's therapies, and the places that are not wild type", async () => {
    const therapies = [{ finding: 'ALPHA c.5C>T', therapy: 'Onib', response: 'Resistance', level: 'A' }];
    const tumour = { ...text, therapies, not_wild_type: 'BETA is not shown to be wild type.' };
    const form = { name: 'form.docx', bytes: await wordDocument(paragraph('Top'), '') };
    expect(docxText(await renderDocx(form, tumour, 'en'))).toMatch(
      /T; Onib; Resistance; A\nActionable places not shown.*\nBETA is not shown/,
    );
  });

  it('counts a footer, and puts the limitations right after the outcome', async () => {
    const footer = '{{FOR c IN signatures}}{{$c.signer}} {{$c.signed}}{{END-FOR c}}';
    const body = paragraph('Top') + table([9000], [[paragraph('{{outcome}}')]]) + paragraph('Rest');
    const printed = docxText(await filled(wordDocument(body, footer)));
    expect(printed).toMatch(/^Top\nNegative result\.\nLimitations.*\nExon 2.*\nRest\n.*\nLarge.*\nNor.*\n$/);
  });

  it("does not take a form's own list of results for the outcome", async () => {
    expect(docxText(await filled(documentOf('Positive result. Negative result.')))).toMatch(
      /^Result\nNegative result\.\n/,
    );
  });

  it('is in a signed report', async () => {
    await add(documentOf('Only {{sample}}'), { default: true });
    await user.api.reports.close({ id: sample.id, status: 'error' });
    const printed = await wordReport(user, sample.id);
    expect(printed).toMatch(
      new RegExp(`^Result\\n.+\\n[^]*Only S1\\n[^]+\\nAuthorisation\\n.*${user.email}`),
    );
  });
});
