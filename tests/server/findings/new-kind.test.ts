// A made-up kind of finding, added by one entry: the share of a sample's calls that are heterozygous.
import { afterAll, beforeAll, expect, it, vi } from 'vitest';

const HETEROZYGOSITY = {
  name: 'heterozygosity',
  columns: { het_percent: { type: 'integer', origin: 'annotation', optional: true } },
  annotator: {
    by: 'measuring',
    begin() {
      const zygosities = [];
      const share = () => zygosities.filter((hz) => hz === 'het').length / zygosities.length;
      return {
        add: ({ hz }) => zygosities.push(hz),
        finish: () => [{ het_percent: Math.round(100 * share()) }],
      };
    },
  },
  key: () => 'heterozygosity:all',
  label: ({ het_percent }) => `Heterozygosity ${het_percent}%`,
  genes: () => [],
  scheme: () => null,
  wording: (_row, { cell }) => ({ cdna: `${cell('het_percent')}% of calls are heterozygous` }),
  assessed: ({ found }) => [
    {
      key: found.has('heterozygosity') ? 'report:hotspot.reported' : 'report:hotspot.unread',
    },
  ],
};

let clinic, reports, signing, expert, child;

// The columns are gathered as the modules load, so these tests load their own, and leave none behind.
beforeAll(async () => {
  vi.resetModules();
  (await import('../../../src/core/findings/registry.js')).KINDS_OF_FINDING.push(HETEROZYGOSITY);
  const { testServer } = await import('../../support/server.js');
  clinic = await import('../../support/clinic.js');
  reports = await import('../../support/reports.js');
  signing = await import('../../support/signing.js');
  const server = await testServer();
  // A worker is another process, whose registry lacks the entry.
  const { run } = await import('../../../src/server/results/analyses/analysis-task.js');
  server.services.jobKinds.analysis.runInServer = run;
  expert = await server.user('expert');
  await clinic.registerClinic(server);
  const project = await expert.api.projects.create({ name: 'Kinds' });
  const father = await clinic.sampleWith(expert, project, 'father', { '1:20:T': 'het' });
  child = await clinic.sampleWith(expert, project, 'child', signing.CALLS, { father_id: father.id });
});

afterAll(async () => {
  await (await import('../../support/cleanup.js')).cleanUp();
  vi.resetModules();
});

const list = async (filter, more = {}) =>
  (await expert.api.variants.list({ sample_id: child.id, filter, ...more })).results;
const keysFor = async (filter) => (await list(filter)).map(({ id }) => id);

it('is a row of the table, with no position, and is filtered by its kind and its column', async () => {
  const everything = { calc_project_freq: true, with_rank: true };
  expect(await list('kind = heterozygosity', everything)).toMatchObject([
    { id: 'heterozygosity:all', chrom: null, pos: null, het_percent: 75 },
  ]);
  expect(await keysFor('het_percent > 70')).toEqual(['heterozygosity:all']);
  expect(await keysFor('het_percent > 80')).toEqual([]);
});

it('is in no region, and no filter on a source drops it', async () => {
  expect(await keysFor('chrom = 2 and pos > 21')).toEqual([signing.OTHER_PATHOGENIC]);
  expect(await keysFor('impact >= HIGH and gene = ALPHA')).toContain('heterozygosity:all');
});

it('is included with no class, signed and printed', async () => {
  const variant = { id: child.id, variant_id: 'heterozygosity:all' };
  await signing.include(expert, child.id, variant.variant_id);
  expect(await expert.api.classification.get(variant)).toMatchObject({ acmg: null, amp: null });
  await expect(
    expert.api.classification.classify({ ...variant, pathogen_class: 'CLASS3_VUS' }),
  ).rejects.toThrow('Heterozygosity 75% is a measurement');
  await signing.signWithReasons(expert, child.id, 'negative');

  const { translate } = await import('../../../src/core/i18n/translate.js');
  const pdf = await reports.pdfPages(
    await reports.bytesOf(expert.api.reports.download({ id: child.id, format: 'pdf' })),
  );
  for (const text of [pdf.join(' '), await reports.wordReport(expert, child.id)]) {
    expect(text).toContain('75% of calls are heterozygous');
    expect(text).toContain(translate('en', { key: 'report:hotspot.reported' }));
  }
});
