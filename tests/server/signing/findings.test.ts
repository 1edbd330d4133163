import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { CLOSING_QUESTIONS } from '../../../src/core/index.js';
import { addReference } from '../../../src/pipeline/references/add.js';
import { CHR1, GFF } from '../../support/annotation.js';
import { keyOf, sampleWith } from '../../support/clinic.js';
import { scratchFile } from '../../support/files.js';
import { bytesOf, wordReport } from '../../support/reports.js';
import { attach } from '../../support/server.js';
import {
  CLASSES,
  expectRefused,
  include,
  openPoints,
  OTHER_PATHOGENIC,
  OTHER_PLAIN,
  PATHOGENIC,
  PLAIN,
  signingClinic,
} from '../../support/signing.js';

let server, author, colleague, api, newCase, newProject;
beforeAll(async () => {
  ({ server, author, colleague, newCase, newProject } = await signingClinic());
  ({ api } = author);
});

const UNKNOWN_TO_CLINVAR = { '1:20:T': 'het', '2:20:T': 'hom' };

describe('the status fits the findings', () => {
  it('and each other status is refused, whatever the class', async () => {
    const { id } = await newCase(UNKNOWN_TO_CLINVAR);
    async function fitsOnly(fitting) {
      expect((await api.reports.check({ id })).fitting_statuses).toEqual([fitting]);
      for (const status of ['positive', 'vus', 'negative'].filter((each) => each !== fitting))
        await expectRefused(author, id, status, ['status']);
      expect(await openPoints(author, id, fitting)).toEqual([]);
    }
    await fitsOnly('negative');
    await expect(api.reports.close({ id, status: 'positive', anyway: true })).rejects.toMatchObject({
      code: CLOSING_QUESTIONS.nothingIncluded,
    });

    await include(author, id, PLAIN);
    await expectRefused(author, id, 'negative', [`unclassified:${PLAIN}`]);
    for (const status of ['positive', 'vus'])
      await expectRefused(author, id, status, [`unclassified:${PLAIN}`, 'status']);
    await expect(
      api.reports.settle({ id, points: [`unclassified:${PLAIN}`], reason: 'Trust me' }),
    ).rejects.toThrow('no reason settles');

    for (const [name, fitting] of Object.entries({
      benign: 'negative',
      vus: 'vus',
      likely: 'positive',
      pathogenic: 'positive',
    })) {
      await include(author, id, PLAIN, CLASSES[name]);
      await fitsOnly(fitting);
    }
    await api.reports.remark({ id, variant_id: PLAIN, confirmation: 'not_confirmed' });
    await fitsOnly('negative');
    await api.reports.addFinding({
      id,
      method: 'MLPA',
      gene: 'BETA',
      change: 'exon 1 deletion',
      pathogen_class: CLASSES.likely,
    });
    await fitsOnly('positive');
  });

  it('by its tier, in a tumour', async () => {
    const { id } = await newCase({ ...UNKNOWN_TO_CLINVAR, '1:22:T': 'het' }, { type_vc: 'somat' });
    expect((await api.families.partners({ id, variant_id: PLAIN })).count).toBe(0);
    author.language = 'ru';
    const worksheet = await api.classification.get({ id, variant_id: PATHOGENIC });
    author.language = 'en';
    expect(JSON.stringify(worksheet.amp)).toContain('ClinVar: Патогенный.');
    await include(author, id, PLAIN);
    for (const [clinical_relevance, fitting] of [
      [2, 'positive'],
      [3, 'vus'],
      [4, 'negative'],
    ]) {
      await api.classification.classify({
        id,
        variant_id: PLAIN,
        clinical_relevance,
        reason: 'New evidence',
      });
      expect((await api.reports.check({ id })).fitting_statuses).toEqual([fitting]);
    }
  });

  it('with their own wording for carrier status and secondary findings', async () => {
    const { id } = await newCase({ ...UNKNOWN_TO_CLINVAR, '1:22:T': 'het' });
    for (const variant_id of [PATHOGENIC, PLAIN, OTHER_PLAIN]) {
      await include(author, id, variant_id, CLASSES.pathogenic);
      await api.reports.remark({ id, variant_id, is_carrier: true });
    }
    await expectRefused(author, id, 'negative', [`not_carrier:${OTHER_PLAIN}`, 'two_alleles:ALPHA']);
    await api.reports.remark({ id, variant_id: OTHER_PLAIN, is_carrier: false, is_secondary: true });
    await api.reports.edit({ id, secondary_consent: 'Form 7' });
    await api.reports.remark({ id, variant_id: PLAIN, confirmation: 'not_confirmed' });
    await expectRefused(author, id, 'positive', ['status']);
    await api.reports.close({ id, status: 'negative' });
    const text = await wordReport(author, id);
    expect(text).toMatch(
      /\nCarrier result.* The patient is a carrier of ALPHA c\.7A&gt;T\. Found, and unrelated to the referral: BETA c\.5C&gt;T\./,
    );
    expect(text).not.toContain('Negative result');
    expect(await wordReport(author, id, { language: 'ru' })).toContain('Выявлено носительство');
  });

  it('and a class that the databases dispute is decided first', async () => {
    const { id, project_id } = await newCase(UNKNOWN_TO_CLINVAR);
    const categories = [];
    for (const name of ['vus', 'pathogenic']) {
      categories.push((await api.mutationDatabases.create({ name })).id);
      await api.mutations.add({ id: categories.at(-1), variant: PLAIN, pathogen_class: CLASSES[name] });
    }
    await api.projects.update({ id: project_id, categories });
    await expectRefused(author, id, 'negative', [`variant:${PLAIN}`]);
    await include(author, id, PLAIN);
    await expectRefused(author, id, 'positive', [`disputed:${PLAIN}`]);
    await include(author, id, PLAIN, CLASSES.likely);
    expect(await openPoints(author, id, 'positive')).toEqual([]);
  });
});

describe('a call that is known to be pathogenic', () => {
  it('is included or set aside with a reason, which is printed', async () => {
    const calls = {
      '1:22:T': 'het',
      '2:22:T': '0/1:38,2:40:.',
      '1:20:T': 'het',
      '2:25:C': 'het',
      '2:28:A': 'het',
    };
    const { id } = await newCase(calls);
    const mostly = keyOf('2:25:C');
    await api.classification.classify({ id, variant_id: PLAIN, pathogen_class: CLASSES.likely });
    await api.classification.classify({
      id,
      variant_id: PATHOGENIC,
      pathogen_class: CLASSES.benign,
      reason: 'Seen often',
    });
    const points = [PLAIN, PATHOGENIC, OTHER_PATHOGENIC, mostly].map((key) => `variant:${key}`);
    await expectRefused(author, id, 'negative', points);

    // Neither a comment nor a tick taken off says why.
    await api.variants.decide({ id, variant_id: PLAIN, comment: 'Ask again' });
    await api.variants.decide({ id, variant_id: PLAIN, in_report: false });
    await expectRefused(author, id, 'negative', points);

    await api.variants.decide({
      id,
      variant_id: PLAIN,
      in_report: false,
      comment: 'An artefact of the primer',
    });
    await api.reports.settle({ id, points: points.slice(1, 3), reason: 'Not confirmed by Sanger' });
    await api.reports.remark({ id, variant_id: mostly, is_secondary: true });
    await api.reports.close({
      id,
      status: 'negative',
      answers: [{ point: points[3], reason: 'No consent to hear of it' }],
    });
    const text = await wordReport(author, id);
    expect(text).toMatch(/ALPHA c\.5C&gt;T was reviewed and set aside.* Reason: An artefact of the primer\./);
    expect(text).toMatch(
      /ALPHA c\.7A&gt;T was reviewed and set aside, although ClinVar.* Reason: Not confirmed by Sanger\./,
    );
    const data = (await bytesOf(api.reports.content({ id }))).toString();
    for (const told of [text, data]) expect(told).not.toMatch(/c\.10T|to hear of it/);
  });

  it('needs its reason again once the laboratory has classed it so', async () => {
    const { id } = await newCase({ '1:22:T': 'het' });
    await api.reports.settle({ id, points: [`variant:${PATHOGENIC}`], reason: 'ClinVar is wrong' });
    expect(await openPoints(author, id)).toEqual([]);
    await colleague.api.classification.classify({
      id,
      variant_id: PATHOGENIC,
      pathogen_class: CLASSES.pathogenic,
    });
    expect(await openPoints(author, id)).toEqual([`variant:${PATHOGENIC}`]);
  });

  it('counts only within the genes examined, under any of their names', async () => {
    const { id, project_id } = await newCase();
    const list = await api.geneLists.create({ name: 'Old symbol', genes: ['C1orf1'], project_id });
    await api.reports.edit({ id, gene_lists: [{ id: list.id }] });
    await expectRefused(author, id, 'negative', [`variant:${PATHOGENIC}`]);
    await api.classification.classify({ id, variant_id: PLAIN, pathogen_class: CLASSES.vus });
    const notes = (await api.reports.check({ id })).points.filter(({ level }) => level === 'note');
    expect(notes.map(({ text }) => text).join()).toMatch(
      /uncertain.*ALPHA c\.5C>T.*outside the genes examined.*: 1\..*Only the genes/,
    );
  });

  it('cannot be ruled out without ClinVar, and the report says so', async () => {
    const fasta = scratchFile('bare.fa', `>chr1\n${CHR1}\n`);
    const other = await signingClinic();
    await addReference(other.server.home, 'bare', {
      fasta,
      sources: [{ kind: 'genes', path: scratchFile('genes', GFF) }],
    });
    const project = await other.newProject({ reference: { reference: 'bare' } });
    const { id } = await sampleWith(other.author, project, 'bare', { '1:22:T': 'het' });
    await expectRefused(other.author, id, 'negative', ['source:clinvar']);
  });
});

it('finds a result that rests on a source with known holes, until that is fetched again', async () => {
  const { id } = await newCase(UNKNOWN_TO_CLINVAR);
  const { db } = server.services;
  const { annotation_run_id } = await db
    .selectFrom('samples')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  const cases = [
    [{ genes: 'MANE 1.4' }, true],
    [{ genes: 'MANE 1.4 + RefSeq 110', constraint: '2026-11-05' }, true],
    [{ constraint: '4.1.1' }, false],
  ];
  for (const [releases, isTouched] of cases) {
    const sources = JSON.stringify({ ...(await api.samples.get({ id })).result.sources, ...releases });
    await db.updateTable('annotation_runs').set({ sources }).where('id', '=', annotation_run_id).execute();
    expect((await api.samples.list({ known_faults: true })).results).toMatchObject(isTouched ? [{ id }] : []);
    expect(await openPoints(author, id)).toEqual(isTouched ? ['old_source'] : []);
  }
});

it('asks why a confirmation is not awaited', async () => {
  const { id } = await newCase({ '1:22:T': 'het' });
  await include(author, id, PATHOGENIC, CLASSES.pathogenic);
  await api.reports.remark({ id, variant_id: PATHOGENIC, confirmation: 'pending' });
  const point = `pending:${PATHOGENIC}`;
  await expectRefused(author, id, 'positive', [point]);
  await expect(api.reports.settle({ id, points: [point], filled_by: 'Sanger' })).rejects.toThrow(
    'Give a reason',
  );
  await expect(
    api.reports.close({ id, status: 'positive', answers: [{ point, reason: '  ' }] }),
  ).rejects.toThrow('still awaited');
  await api.reports.close({ id, status: 'positive', answers: [{ point, reason: 'Surgery is tomorrow' }] });
  expect(await wordReport(author, id)).toMatch(
    /\nPositive result, with the limitations below: [^]*\nLimitations.*\n.*is still awaited\. Reason: Surgery is tomorrow\./,
  );
});

it("does not call a list's gene tested when the panel lacks it, or when there are no reads", async () => {
  const BEDFile = await attach(server.owner, scratchFile('alpha.bed', 'chr1\t10\t90\n'));
  const panel = await server.owner.api.panels.create({
    name: 'Alpha',
    slug: 'alpha',
    BEDFile,
    gene_list: ['ALPHA'],
  });
  const project = await newProject({ panel: panel.id });
  const { id } = await sampleWith(author, project, 'listed', { '1:20:T': 'het' });
  const list = await api.geneLists.create({ name: 'Both', genes: ['ALPHA', 'BETA'], project_id: project.id });
  await api.reports.edit({ id, gene_lists: [{ id: list.id }] });
  await expectRefused(author, id, 'negative', ['genes']);
  await api.reports.close({
    id,
    status: 'negative',
    answers: [{ point: 'genes', reason: 'Sent elsewhere' }],
  });
  const text = await wordReport(author, id);
  expect(text).toMatch(/Negative result, with the limitations below.* Not assessed: BETA\./);
  expect(text).toContain('Genes reviewed, with no reads to show that they were covered: ALPHA.');
  expect(text).not.toContain('Genes tested');
});

describe('a signature', () => {
  it('says whose it is before and after, with no name and with no login', async () => {
    for (const [client, is_local] of [
      [colleague, false],
      [server.owner, true],
    ]) {
      const { id } = await newCase(UNKNOWN_TO_CLINVAR);
      const { signer } = await client.api.reports.check({ id });
      expect(signer).toMatchObject({ name: expect.stringMatching(/\w/), is_local });
      const { report } = await client.api.reports.close({ id, status: 'negative' });
      expect(report.signatures).toMatchObject([signer]);
      const line = /Signed by: (.*)/.exec(await wordReport(author, id))[1];
      expect([line.includes(signer.email), line.includes('with no login')]).toEqual([true, is_local]);
    }
  });

  it('is refused over a character that cannot be printed, and saves nothing then', async () => {
    const { id } = await newCase(UNKNOWN_TO_CLINVAR);
    await expect(api.reports.close({ id, status: 'negative', conclusion: 'Seen in \uE123' })).rejects.toThrow(
      /U\+E123.*after “Seen in ”/,
    );
    expect((await api.reports.review({ id })).conclusion).toBe('');
    await api.reports.close({ id, status: 'negative', conclusion: 'A → B ⩾ 2 ✓ ♂ Հայ ქარ 中文' });
  });

  it('keeps what was signed as data, with a checksum', async () => {
    const { id } = await newCase({ '1:22:T': 'het', '2:22:T': 'het' }, { full_name: 'Synthetic Patient' });
    await api.classification.decide({
      id,
      variant_id: PATHOGENIC,
      criteria: [{ code: 'PS3', state: 'met', comment: 'An assay' }],
    });
    await include(author, id, PATHOGENIC, CLASSES.pathogenic);
    const answers = [{ point: `variant:${OTHER_PATHOGENIC}`, reason: 'A pseudogene' }];
    const { report } = await api.reports.close({ id, status: 'positive', conclusion: 'Explained.', answers });
    await api.classification.classify({
      id,
      variant_id: PATHOGENIC,
      pathogen_class: CLASSES.vus,
      reason: 'Later',
    });
    const bytes = await bytesOf(colleague.api.reports.content({ id, version: 1 }));
    expect(createHash('sha256').update(bytes).digest('hex')).toBe(report.content_sha256);
    expect(JSON.parse(bytes)).toMatchObject({
      status: 'positive',
      conclusion: 'Explained.',
      patient: { full_name: 'Synthetic Patient' },
      findings: [
        {
          pathogen_class: CLASSES.pathogenic,
          criteria: 'PS3',
          verdicts: { acmg: { PS3: { comment: 'An assay' } } },
          variant: { id: PATHOGENIC, cdna: 'c.7A>T', clinvar_CLNSIG: 'Pathogenic' },
        },
      ],
      points: [
        { id: answers[0].point, answer: { reason: 'A pseudogene', author: author.email } },
        { id: 'no_reads' },
      ],
      signatures: report.signatures,
      files: report.files,
    });
  });
});
