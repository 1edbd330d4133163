import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { beforeAll, expect, it } from 'vitest';
import { renderDocx } from '../../src/server/reports/docx.js';
import { paragraph, wordDocument } from '../../src/server/reports/word-xml.js';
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
  expect(await report()).toMatch(/^Draft\..*\nSecond S1/);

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
      renderDocx({ name: 'form.docx', bytes }, { sample: 'S1', notices: [] }),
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
