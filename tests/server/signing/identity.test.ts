import { beforeAll, describe, expect, it } from 'vitest';
import { vcf } from '../../support/annotation.js';
import { callsVcf, sampleWith } from '../../support/clinic.js';
import { scratchFile } from '../../support/files.js';
import { wordReport } from '../../support/reports.js';
import { analyse, upload } from '../../support/server.js';
import { expectRefused, openPoints, signingClinic, signWithReasons } from '../../support/signing.js';

const LOCI = 24;
const contig = (name) => `>${name}\n${`${'A'.repeat(100)}\n`.repeat(1000 * (LOCI + 1))}`;

let author, api, newProject;
beforeAll(async () => {
  ({ author, newProject } = await signingClinic(contig('chr3') + contig('chrX')));
  ({ api } = author);
});

/** Even people are heterozygous where odd ones are homozygous. Everybody is heterozygous on X, as a woman is. */
async function sampleOf(person, project, name, fields = {}) {
  const records = ['chr3', 'chrX'].flatMap((chrom) =>
    Array.from({ length: LOCI }, (_, at) => {
      const isHet = chrom === 'chrX' || (at % 6 === 0) === (person % 2 === 1);
      return `${chrom} ${100_000 * (at + 1)} . A G 99 PASS . GT:AD:DP ${isHet ? '0/1:20,20' : '1/1:0,40'}:40`;
    }),
  );
  const file_id = await upload(author, scratchFile('person.vcf', vcf(records, { samples: 'S' })), 'import');
  return analyse(
    author,
    await api.samples.create({ project_id: project.id, name, imported: { file_id }, ...fields }),
  );
}

describe("a run's no-template control", () => {
  it('needs a reason while it has no result or holds DNA, whatever is edited or deleted', async () => {
    const project = await newProject();
    const { id } = await sampleWith(author, project, 'patient', { '1:20:T': 'het' }, { run: 'R1' });
    const imported = { file_id: await upload(author, callsVcf({ '1:20:T': 'het' }), 'import') };
    const control = await api.samples.create({
      project_id: project.id,
      name: 'NTC',
      run: 'R1',
      is_control: true,
      imported,
    });
    const said = async () => (await api.reports.check({ id })).points[0].text;
    await expectRefused(author, id, 'negative', ['control:R1']);
    expect(await said()).toContain('has no result');
    await api.reports.settle({ id, points: ['control:R1'], reason: 'It is on the next run' });

    await analyse(author, control);
    await expectRefused(author, id, 'negative', ['control:R1']);
    for (const status of ['negative', 'error'])
      await expectRefused(author, control.id, status, ['is_control']);
    const attempts = [
      () => api.samples.update({ id, run: null }),
      () => api.samples.update({ id: control.id, run: 'R2' }),
      () => api.samples.update({ id: control.id, is_control: false }),
      () => api.trash.deleteSample({ id: control.id }),
    ];
    for (const attempt of attempts) {
      await attempt();
      await expectRefused(author, id, 'negative', ['control:R1']);
      expect(await said()).toContain('holds DNA');
    }
    await signWithReasons(author, id, 'negative');
    expect(await wordReport(author, id)).toMatch(
      /with the limitations below[^]*holds DNA.* Reason: Reviewed\./,
    );
  });

  it('is no point when it is empty', async () => {
    const project = await newProject();
    const { id } = await sampleWith(author, project, 'patient', { '1:20:T': 'het' }, { run: 'R3' });
    await sampleWith(author, project, 'NTC', { '1:20:T': 'ref' }, { run: 'R3', is_control: true });
    expect(await openPoints(author, id)).toEqual([]);
  });
});

it('needs a reason for a sex that the reads contradict, even after it is edited to fit', async () => {
  const { id, qc } = await sampleOf(0, await newProject(), 'S', { gender: 'male' });
  expect(qc.inferred_sex).toBe('female');
  await expectRefused(author, id, 'negative', ['sex']);
  await api.samples.update({ id, gender: 'female' });
  await analyse(author, { id });
  await expectRefused(author, id, 'negative', ['sex']);
  await signWithReasons(author, id, 'negative');
  expect(await wordReport(author, id)).toContain(
    'was edited after the data had shown female. Reason: Reviewed.',
  );
});

it('alerts a signed report to a control that fails, or a sample that does not match, after the signing', async () => {
  const project = await newProject();
  const { id } = await sampleOf(0, project, 'signed', { run: 'R5', patient_id: 'P5' });
  await api.reports.close({ id, status: 'negative' });
  const kinds = async () => (await api.alerts.list({ sample_id: id })).results.map(({ kind }) => kind).sort();
  expect(await kinds()).toEqual([]);
  const control = await sampleWith(
    author,
    project,
    'NTC',
    { '1:20:T': 'het' },
    { run: 'R5', is_control: true },
  );
  await sampleOf(1, project, 'later', { patient_id: 'P5' });
  expect(await kinds()).toEqual(['control_failed', 'mix_up']);
  await api.trash.deleteSample({ id: control.id });
  await api.trash.purge({ kind: 'samples', ids: [control.id] });
  expect(await kinds()).toEqual(['control_failed', 'mix_up']);
});

describe('the fingerprint', () => {
  it("stops both of a patient's samples that differ, whichever is edited, and names no other sample in the report", async () => {
    const project = await newProject();
    const blood = await sampleOf(0, project, 'blood', { patient_id: 'P1' });
    expect(await openPoints(author, blood.id)).toEqual([]);
    const saliva = await sampleOf(1, project, 'saliva', { patient_id: 'P1', run: 'R9' });
    for (const edit of [{}, { patient_id: 'P2' }, { patient_id: null }]) {
      await api.samples.update({ id: saliva.id, ...edit });
      await expectRefused(author, blood.id, 'negative', [`swap:${saliva.id}`]);
      await expectRefused(author, saliva.id, 'negative', [`swap:${blood.id}`]);
    }
    await signWithReasons(author, blood.id, 'negative');
    const text = await wordReport(author, blood.id);
    expect(text).toContain('The genotypes differ from those of another sample');
    expect(text).not.toContain('saliva');
  });

  it('stops two patients of a run who are one person, until they are said to be', async () => {
    const project = await newProject();
    const one = await sampleOf(0, project, 'one', { run: 'R4' });
    const two = await sampleOf(0, project, 'two', { run: 'R4' });
    await expectRefused(author, one.id, 'negative', [`swap:${two.id}`]);
    for (const { id } of [one, two]) await api.samples.update({ id, patient_id: 'P3' });
    expect(await openPoints(author, one.id)).toEqual([]);
  });

  it('stops a child whose father cannot be', async () => {
    const project = await newProject();
    const father = await sampleOf(1, project, 'father');
    const { id } = await sampleOf(0, project, 'child', { father_id: father.id });
    await expectRefused(author, id, 'negative', ['parent:father']);
  });
});
