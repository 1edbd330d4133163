import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { CLOSING_QUESTIONS } from '../../src/core/contract/reports.js';
import { toText, waitForTask } from '../../src/core/index.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { paragraph, wordDocument } from '../../src/server/reporting/documents/word-xml.js';
import { scratchFile } from '../support/files.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import {
  analyse,
  attach,
  demo,
  demoProject,
  demoSample,
  importedSample,
  plantedVcf,
  registerDemo,
  startAnalysis,
  testServer,
  upload,
} from '../support/server.js';
import { include, signWithReasons } from '../support/signing.js';

let server, author, colleague, support, project, panel;

const refused = (call, code) => expect(call).rejects.toMatchObject({ code });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const variantOf = async ({ api }, sample_id, filter) =>
  (await api.variants.list({ sample_id, filter })).results[0];

beforeAll(async () => {
  server = await testServer();
  const { id: organization_id } = await server.owner.api.organizations.create({ name: 'Test Laboratory' });
  author = await server.user('user', { first_name: 'Test', last_name: 'Author', organization_id });
  [colleague, support] = [await server.user(), await server.user('support')];
  panel = await registerDemo(server, {
    report_name: 'Synthetic panel report',
    research_type: 'Targeted sequencing',
  });
  project = await author.api.projects.create({ name: 'Reports', panel: panel.id });
  await author.api.projects.share({ id: project.id, emails: [colleague.email] });
});

describe('one case, from draft to purge', () => {
  let id, api, stop, secondary, frozen;
  const checksums = async (version) =>
    Promise.all(
      frozen.files.map(async ({ language, format }) =>
        sha256(await bytesOf(api.reports.download({ id, language, format, version }))),
      ),
    );

  beforeAll(async () => {
    ({ api } = author);
    ({ id } = await analyse(author, await importedSample(author, project, 'case')));
    await api.samples.update({
      id,
      full_name: 'Synthetic Patient',
      diagnosis: 'a || <w:p> & b',
      phenotypes: ['Long QT'],
    });
    stop = await variantOf(author, id, 'clinvar = Pathogenic');
    secondary = await variantOf(author, id, 'gene = SYNTH4 and impact = HIGH');
  });

  it('refuses a positive result that has no finding, or only a refuted or secondary one', async () => {
    const isAsked = () =>
      refused(api.reports.close({ id, status: 'positive' }), CLOSING_QUESTIONS.nothingIncluded);
    await isAsked();
    for (const variant of [stop, secondary])
      await api.variants.decide({ id, variant_id: variant.id, in_report: true });
    await api.reports.remark({ id, variant_id: secondary.id, is_secondary: true });
    await api.reports.remark({
      id,
      variant_id: stop.id,
      confirmation: 'not_confirmed',
      confirmation_method: 'Sanger',
    });
    await isAsked();
    expect(await wordReport(author, id)).toContain('Not confirmed by another method');
    await api.reports.remark({ id, variant_id: stop.id, confirmation: 'confirmed' });
  });

  it('prints a secondary finding only with consent, and another method’s finding as it was last edited', async () => {
    const finding = {
      id,
      method: 'MLPA',
      gene: 'SYNTH3',
      change: 'deletion of exon 1',
      pathogen_class: 'CLASS5_PATHOGENIC',
    };
    const [wrong] = (await api.reports.addFinding({ ...finding, gene: 'MISTAKE' })).findings;
    const [, kept] = (await api.reports.addFinding(finding)).findings;
    await api.reports.removeFinding({ id, finding_id: wrong.id });
    await api.reports.updateFinding({ ...finding, finding_id: kept.id, change: 'deletion of exon 2' });
    await api.reports.edit({
      id,
      conclusion: 'The variant explains the referral.',
      secondary_consent: 'Form 7',
    });
    const text = await wordReport(author, id);
    for (const part of [
      'Draft.',
      secondary.cdna,
      'Form 7',
      'SYNTH3 deletion of exon 2',
      'confirmed (Sanger)',
      'a || &lt;w:p&gt; &amp; b',
    ])
      expect(text).toContain(part);
    expect(text).not.toContain('MISTAKE');
    await api.reports.edit({ id, secondary_consent: null });
    expect(await wordReport(author, id)).not.toContain(secondary.cdna);
  });

  it("takes the class and conclusions from the project's database, and prints those only if the panel says so", async () => {
    const database = await api.mutationDatabases.create({ name: 'Known' });
    await api.projects.update({ id: project.id, categories: [database.id] });
    const said = {
      pathogen_class: 'CLASS4_LIKELYPATHOGINIC',
      germ_conclusion: 'Truncates the protein.',
      somat_conclusion: 'Of a tumour.',
    };
    await api.mutations.add({ id: database.id, variant: stop.id, ...said });
    const classified = `${stop.protein} — Likely pathogenic\n`;
    for (const [isOn, next] of [
      [false, 'Position'],
      [true, 'Truncates the protein.\nPosition'],
    ]) {
      await server.owner.api.panels.update({
        ...panel,
        BEDFile: panel.BEDFile.id,
        variants_clinical_interpretation: isOn,
      });
      expect(await wordReport(author, id)).toContain(classified + next);
    }
  });

  it('is not signed through log-in-as, or on a stale result', async () => {
    await support.loginAs(author.id);
    await refused(support.api.reports.close({ id, status: 'positive' }), 'server:account.inPersonOnly');
    await api.samples.update({ id, type_hs: 'ampl' });
    await refused(api.reports.close({ id, status: 'positive' }), 'report:closing.stale');
    await api.samples.update({ id, type_hs: 'zond' });
  });

  it('is signed once when two ask at the same time, and then refuses edits', async () => {
    const outcomes = await Promise.allSettled(
      [1, 2].map(() => api.reports.close({ id, status: 'positive' })),
    );
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const { results } = await api.reports.versions({ id });
    expect(results).toMatchObject([
      { number: `${id}-1`, status: 'positive', replaces: null, signatures: [{ name: 'Test Author' }] },
    ]);
    [frozen] = results;
    expect((await api.samples.get({ id })).status).toBe('positive');
    await refused(
      api.variants.decide({ id, variant_id: stop.id, in_report: false }),
      'report:closing.closed',
    );
    await refused(api.reports.edit({ id, conclusion: 'Other' }), 'report:closing.closed');
  });

  it.runIf(findProgram('pdftotext'))(
    'has the result first, only what was included, and the patient on every page',
    async () => {
      const pages = await pdfPages(await bytesOf(api.reports.download({ id })));
      const text = pages.join(' ');
      const order = [
        'Synthetic panel report',
        'Targeted sequencing',
        'Test Author',
        'Test Laboratory',
        'Long QT',
        'Positive result',
        stop.cdna,
        stop.transcript,
        'explains the referral',
        'What to do next',
      ];
      const places = order.map((part) => text.indexOf(part));
      expect(places).toEqual(places.filter((place) => place >= 0).sort((a, b) => a - b));
      expect(text).not.toMatch(/draft|for review|SYNTH2|SYNTH4/i);
      for (const [index, page] of pages.entries())
        expect(page).toContain(
          `Synthetic Patient, case Report ${id}-1 · Page ${index + 1} of ${pages.length}`,
        );
      expect((await pdfPages(await bytesOf(api.reports.download({ id, language: 'ru' }))))[0]).toContain(
        'Результат положительный',
      );
    },
  );

  it('stays byte for byte the same after reanalysis, reannotation and a new template', async () => {
    await analyse(author, { id }, { force: true });
    await waitForTask(author, (await api.annotation.reannotateSample({ id, force: true })).task);
    expect((await api.samples.get({ id })).result.uuid).toBe(frozen.result_uuid);
    const file = await attach(
      server.owner,
      scratchFile('t.docx', await wordDocument(paragraph('Ours: {{patient}}'), '')),
      'template',
    );
    const template = await server.owner.api.reportTemplates.create({
      name: 'Ours',
      type_vc: 'germ',
      file,
      default: true,
    });
    expect(frozen.files).toHaveLength(4);
    expect(await checksums()).toEqual(frozen.files.map((each) => each.sha256));
    await server.owner.api.reportTemplates.remove({ id: template.id });
  });

  it('is amended by reopening, and not while it includes a variant that is no longer called', async () => {
    await refused(support.api.reports.reopen({ id, reason: 'x' }), 'server:account.inPersonOnly');
    await expect(api.reports.reopen({ id, reason: ' ' })).rejects.toThrow();
    await api.reports.reopen({ id, reason: 'The tubes were swapped' });
    await api.samples.update({
      id,
      full_name: 'Corrected Name',
      imported: { file_id: await upload(author, await plantedVcf(1), 'import') },
    });
    await analyse(author, { id });
    await refused(api.reports.close({ id, status: 'negative' }), 'report:closing.noLongerCalled');
    for (const variant of [stop, secondary])
      await api.variants.decide({ id, variant_id: variant.id, in_report: false });
    await api.reports.updateFinding({
      id,
      finding_id: (await api.reports.review({ id })).findings[0].id,
      pathogen_class: 'CLASS3_VUS',
    });
    await api.reports.edit({ id, conclusion: 'A variant of uncertain significance.' });
    const { report } = await signWithReasons(author, id, 'vus');
    expect(report).toMatchObject({
      version: 2,
      replaces: `${id}-1`,
      amendment_reason: 'The tubes were swapped',
    });
    expect(await wordReport(author, id)).toMatch(
      new RegExp(`^Amended report. It replaces report ${id}-1. Reason: The tubes were swapped`),
    );
    const exported = JSON.parse(await toText((await api.audit.case({ id })).body));
    expect(exported.signed_reports).toEqual([frozen, report]);
  });

  it('outlives a purge with the calls behind each version, while the unsigned result goes', async () => {
    await api.trash.deleteSample({ id });
    expect((await api.trash.purge({ kind: 'samples', ids: [id] })).failed).toBe(0);
    expect(await checksums(1)).toEqual(frozen.files.map((each) => each.sha256));
    await expect(support.api.reports.download({ id, version: 3 })).rejects.toThrow('was not found');

    const { db, storage } = server.services;
    const runs = await db.selectFrom('annotation_runs').selectAll().orderBy('id').execute();
    expect(runs.map(({ uuid }) => uuid)).toEqual(
      (await api.reports.versions({ id })).results.map((each) => each.result_uuid),
    );
    for (const holder of [...runs, ...(await db.selectFrom('analyses').selectAll().execute())]) {
      for (const name of JSON.parse(holder.files))
        expect(await storage.size(`${holder.storage_prefix}/${name}`), name).toBeGreaterThan(0);
    }
    await expect(db.deleteFrom('signed_reports').execute()).rejects.toThrow('append-only');
  });

  it('is not handed out once its file has been altered', async () => {
    const { db, storage } = server.services;
    const { storage_prefix } = await db
      .selectFrom('signed_reports')
      .selectAll()
      .where('version', '=', 1)
      .executeTakeFirstOrThrow();
    await storage.moveIn(`${storage_prefix}/en.pdf`, scratchFile('altered.pdf', '%PDF'));
    await refused(api.reports.download({ id, version: 1 }), 'report:version.damaged');
  });
});

it('needs two people to sign the same words where the panel asks for it', async () => {
  const { api } = author;
  const strict = await server.owner.api.panels.create({
    name: 'Strict',
    slug: 'strict',
    BEDFile: panel.BEDFile.id,
    second_reviewer: true,
  });
  const { id } = await importedSample(author, project, 'twice');
  await api.samples.update({ id, panel: strict.id });
  await analyse(author, { id });
  await api.samples.update({ id, panel: null });

  const { id: variant_id } = await variantOf(author, id, 'clinvar = Pathogenic');
  await include(author, id, variant_id, 'CLASS5_PATHOGENIC');
  await api.reports.remark({ id, variant_id, is_carrier: true });
  const sign = (person, status = 'vus') => signWithReasons(person, id, status);
  const waitingAfter = (person) => ({
    status: 'open',
    report: null,
    first_signature: { user_id: person.id },
  });
  expect(await sign(author)).toMatchObject(waitingAfter(author));
  expect(await sign(author)).toMatchObject(waitingAfter(author));
  expect(await sign(colleague, 'negative')).toMatchObject(waitingAfter(colleague));
  expect((await api.reports.edit({ id, conclusion: 'Changed' })).first_signature).toBeNull();
  expect(await sign(author, 'negative')).toMatchObject(waitingAfter(author));
  expect(await sign(colleague, 'negative')).toMatchObject({
    status: 'negative',
    report: { signatures: [{ user_id: author.id }, { user_id: colleague.id }] },
  });
});

it('closes a sample that has no result only as failed', async () => {
  const { api } = author;
  const { id } = await api.samples.create({ project_id: project.id, name: 'no reads' });
  await refused(api.reports.close({ id, status: 'negative' }), 'server:sample.notAnalysed');
  expect((await api.reports.close({ id, status: 'error' })).report).toMatchObject({
    status: 'error',
    result_uuid: null,
  });
  expect(await wordReport(author, id)).toContain('It must be repeated.');
});

it('signs a tumour that failed QC only after its task and with a reason, and shows its hotspots', async () => {
  const { owner } = server;
  const [stop, other] = (await demo()).samples[0].planted;
  const spots = [
    ['reported', stop.pos],
    ['unreported', other.pos],
    ['clear', stop.pos + 5],
  ].map(([name, pos]) => `${stop.chrom}\t${pos - 1}\t${pos}\t${name}\n`);
  const hotspots_BEDFile = await attach(owner, scratchFile('hotspots.bed', spots.join('')));
  const tumours = await demoProject(server, {
    panel: { mutation_types: ['somat'], hotspots_BEDFile, mean_dp: 5000 },
  });
  const { id } = await demoSample(server, tumours);
  const task = await startAnalysis(owner, { id });
  await refused(owner.api.reports.close({ id, status: 'error' }), 'report:closing.busy');
  await waitForTask(owner, task);

  const { id: variant_id, ab } = await variantOf(owner, id, `pos = ${stop.pos}`);
  await owner.api.variants.decide({ id, variant_id, in_report: true });
  const database = await owner.api.mutationDatabases.create({ name: 'Tumours' });
  await owner.api.projects.update({ id: tumours.id, categories: [database.id] });
  await owner.api.mutations.add({
    id: database.id,
    variant: variant_id,
    mutation_type: 'somat',
    clinical_relevance: 2,
    somat_conclusion: 'Of a tumour.',
  });
  await refused(owner.api.reports.close({ id, status: 'positive' }), CLOSING_QUESTIONS.qcFailed);
  const answers = [
    { point: `variant:${(await variantOf(owner, id, `pos = ${other.pos}`)).id}`, reason: 'Germline' },
  ];
  await owner.api.reports.close({ id, status: 'positive', qc_reason: 'No more tissue', answers });
  const text = await wordReport(owner, id);
  expect(text).toContain('Issued although quality control failed. Reason: No more tissue');
  expect(text).toMatch(/Tier II\nOf a tumour\./);
  expect(text).toContain(`allele fraction ${(ab * 100).toFixed(1)}%`);
  expect(text).toMatch(/\nreported\n(.*\n){3}variant reported above/);
  expect(text).toMatch(/\nunreported\n(.*\n){3}a call, not included/);
  expect(text).toMatch(/\nclear\n(.*\n){2}[\d.]+%\nno variant detected/);
});
