// The Word report as an office program lays it out, which reading its XML cannot show.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { paragraph, wordDocument } from '../../src/server/reporting/documents/word-xml.js';
import { scratch, scratchFile } from '../support/files.js';
import { bytesOf, pdfPages } from '../support/reports.js';
import { analyse, attach, importedSample, registerDemo, testServer } from '../support/server.js';
import { CLASSES, include, signWithReasons } from '../support/signing.js';

const hasLibreOffice = !spawnSync('soffice', ['--version']).error;

/** Each document's pages, by its name. One start of LibreOffice does them all. */
async function render(documents: Record<string, Buffer>) {
  const folder = scratch();
  const files = Object.entries(documents).map(([name, bytes]) => scratchFile(`${name}.docx`, bytes, folder));
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  await execa('soffice', [profile, '--headless', '--convert-to', 'pdf', '--outdir', folder, ...files]);
  const pages = {};
  for (const name of Object.keys(documents))
    pages[name] = await pdfPages(readFileSync(join(folder, `${name}.pdf`)));
  return pages;
}

describe.runIf(hasLibreOffice)('a Word report in LibreOffice', () => {
  const PATIENT = 'Синтетова Ольга';
  const CONCLUSION = 'The variant explains the referral: A & B <5%.\nA second line.';
  let pages, stop;

  beforeAll(async () => {
    const server = await testServer();
    const author = await server.user('user', { first_name: 'Test', last_name: 'Author' });
    const { api } = author;
    const project = await api.projects.create({ name: 'Rendered', panel: (await registerDemo(server)).id });
    const { id } = await analyse(author, await importedSample(author, project, 'CASE-1'));
    await api.samples.update({ id, full_name: PATIENT, year_of_birth: 1980 });
    [stop] = (await api.variants.list({ sample_id: id, filter: 'clinvar = Pathogenic' })).results;
    await include(author, id, stop.id, CLASSES.pathogenic);
    await api.reports.edit({ id, conclusion: CONCLUSION + '\nA line towards the second page.'.repeat(30) });
    const word = (language) => bytesOf(api.reports.download({ id, format: 'docx', language }));

    const form = scratchFile('form.docx', await wordDocument(paragraph('Only {{full_name}}'), ''));
    const file = await attach(server.owner, form, 'template');
    const own = await server.owner.api.reportTemplates.create({
      name: 'Bare',
      type_vc: 'germ',
      file,
      default: true,
    });
    const bare = await word('en');
    await server.owner.api.reportTemplates.remove({ id: own.id });
    await signWithReasons(author, id, 'positive');
    pages = await render({ bare, en: await word('en'), ru: await word('ru') });
  });

  it.each([
    ['en', 'Positive result', 'Pathogenic', (page, all) => `${page} of ${all}`],
    ['ru', 'Результат положительный', 'Патогенный', (page, all) => `${page} из ${all}`],
  ])(
    'shows the signed case in %s, with the patient and a number on every page',
    (language, outcome, grade, numbered) => {
      const text = pages[language].join(' ');
      const finding = `${stop.gene} ${stop.cdna} ${stop.protein} — ${grade}`;
      const places = [PATIENT, outcome, CONCLUSION.replace('\n', ' '), finding, 'Test Author'].map((part) =>
        text.indexOf(part),
      );
      expect(places, text).not.toContain(-1);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(text, 'a finding that the template prints is not added').not.toContain('; heterozygous; ');
      expect(text).not.toMatch(/{{|}}|END-(FOR|IF)|CMD_NODE|Draft|Черновик/);
      expect(pages[language].length).toBeGreaterThan(1);
      for (const [at, page] of pages[language].entries()) {
        expect(page).toContain(`${PATIENT}, 1980`);
        expect(page).toContain(numbered(at + 1, pages[language].length));
      }
    },
  );

  it('shows what was added to a template that left it out', () => {
    expect(pages.bare.join(' ')).toMatch(
      new RegExp(`^Draft\\..* Result .*Only ${PATIENT} .*not a certified medical device`),
    );
    expect(pages.bare[0]).toContain(
      `${stop.gene} ${stop.transcript} ${stop.cdna} ${stop.protein}; heterozygous; Pathogenic`,
    );
  });
});
