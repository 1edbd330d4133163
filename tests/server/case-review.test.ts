import { beforeAll, describe, expect, it } from 'vitest';
import { formatCell, formatClasses } from '../../src/core/format/variant-cell.js';
import { vcf } from '../support/annotation.js';
import { varya } from '../support/cli.js';
import { keyOf, passing, registerClinic, sampleWith, sitesVcf, variantsOf } from '../support/clinic.js';
import { scratch, scratchFile } from '../support/files.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import { analyse, testServer, upload } from '../support/server.js';
import {
  CLASSES,
  include,
  OTHER_PLAIN,
  PATHOGENIC,
  PLAIN,
  signingClinic,
  signWithReasons,
} from '../support/signing.js';

let clinic, author, colleague, api;

beforeAll(async () => {
  clinic = await signingClinic();
  ({ author, colleague } = clinic);
  ({ api } = author);
});

describe('a tumour', () => {
  let tumour;
  const SILENT = '2:70:A';

  beforeAll(async () => {
    const calls = { '1:22:T': 'het', '1:20:T': 'het', [SILENT]: '0/1:0,40:40:.' };
    tumour = await clinic.newCase(calls, { type_vc: 'somat' });
    for (const [name, clinical_relevance] of [
      ['1:22:T', 3],
      [SILENT, 1],
    ]) {
      await api.classification.classify({ id: tumour.id, variant_id: keyOf(name), clinical_relevance });
      await include(author, tumour.id, keyOf(name));
    }
  });

  it("counts the laboratory's tier in filters, presets and their order", async () => {
    const own = (await variantsOf(author, tumour))[SILENT];
    expect(own.tier).toBeGreaterThan(2);
    expect(await passing(author, tumour, 'tier <= II')).toBe(SILENT);
    const { results } = await api.presets.list({ type_vc: 'somat' });
    for (const name of ['Tiers I and II', 'Likely somatic']) {
      const { filter, ordering } = results.find((preset) => preset.name === name);
      expect(Object.keys(await variantsOf(author, tumour, { filter, ordering }))[0], name).toBe(SILENT);
    }
  });

  it('is the only kind of sample that a tier limits', async () => {
    expect(await passing(author, await clinic.newCase({ '1:20:T': 'het' }), 'tier <= II')).toBe('1:20:T');
  });

  it('has Tier I first in its report, and never calls it unclassified', async () => {
    expect((await wordReport(author, tumour.id)).match(/Tier I+/g).slice(0, 1)).toEqual(['Tier I']);
    const { classified } = await api.classification.get({ id: tumour.id, variant_id: keyOf(SILENT) });
    const row = (await variantsOf(author, tumour))[SILENT];
    expect([formatClasses(classified, 'en'), formatCell(row, 'xMD', 'en')]).toEqual(['Tier I', 'Tier I']);
  });

  it('has its share of the reads in the cluster table', async () => {
    const { variants } = await clinic.server.owner.api.cohort.cluster({ id: tumour.project_id });
    expect(variants.at(-1)).toMatchObject({ id: keyOf(SILENT), copies: [2], fractions: [1] });
  });
});

describe('an imported trio', () => {
  let child;

  beforeAll(async () => {
    const [het, ref] = ['0/1:20,20:99:PASS', '0/0:40,0:99:PASS'];
    const record = (name, father, mother = ref, filter = 'PASS') => {
      const [chrom, pos, base, alt] = keyOf(name).split('-');
      return `chr${chrom} ${pos} . ${base} ${alt} 99 ${filter} . GT:AD:GQ:FT ${het} ${father} ${mother}`;
    };
    const records = [
      record('1:20:T', '0/1:33,33:5:LowGQ', ref, 'LowQual'),
      record('1:22:G', './.:33,33:5:LowGQ'),
      record('1:25:C', '0/1:11,55:99:PASS', ref, 'LowQual'),
      record('1:28:A', '0/1:60,6:5:LowGQ'),
      record('2:20:T', het),
      record('2:22:T', ref, het),
      record('2:70:A', het),
    ];
    const file = scratchFile('trio.vcf', vcf(records, { samples: 'child father mother' }));
    const file_id = await upload(author, file, 'import');
    const { id: project_id } = await clinic.newProject();
    const member = async (name, fields = {}) =>
      analyse(
        author,
        await api.samples.create({ project_id, name, imported: { file_id, column: name }, ...fields }),
      );
    const [father, mother] = await Promise.all([member('father'), member('mother')]);
    child = await member('child', { father_id: father.id, mother_id: mother.id });
  });

  it('is no possible de novo where a parent plainly has the allele, unless as a mosaic', async () => {
    expect(await passing(author, child, 'is sporadic')).toBe('1:28:A');
    expect((await variantsOf(author, child))['1:22:G']).toMatchObject({
      father: 'unclear',
      father_reads: '33/66',
    });
  });

  it('shows a compound heterozygote as a model, also when its partner is on another page', async () => {
    const [row] = Object.values(await variantsOf(author, child, { filter: 'chrom = 2', page_size: 1 }));
    expect(formatCell(row, 'models', 'en')).toBe('compound heterozygous');
    const inCis = Object.values(await variantsOf(author, child, { filter: 'chrom = 2 and pos != 22' }));
    expect(inCis.map(({ compound_het }) => compound_het)).toEqual([null, null]);
  });

  it('names the partners on the other copy, the likeliest first', async () => {
    const partners = async (name) =>
      (await api.families.partners({ id: child.id, variant_id: keyOf(name) })).results.map(
        ({ id, compound_het }) => `${id} ${compound_het}`,
      );
    expect(await partners('2:70:A')).toEqual([`${keyOf('2:22:T')} in_trans`]);
    expect(await partners('2:22:T')).toEqual(['2:20:T', '2:70:A'].map((name) => `${keyOf(name)} in_trans`));
    const { stdout } = await cli(author, 'variants', 'show', `#${child.id}`, keyOf('2:70:A'));
    expect(stdout).toContain(`partners\t${keyOf('2:22:T')}`);
  });
});

it('only counts a common partner beside a rare one', async () => {
  const server = await testServer();
  await registerClinic(server, { gnomad_genomes: sitesVcf({ '1:22:T': 'AF=0.3' }) });
  const { owner } = server;
  const project = await owner.api.projects.create({ name: 'Partners' });
  const { id } = await sampleWith(owner, project, 'case', {
    '1:20:T': 'het',
    '1:22:T': 'het',
    '1:45:G': 'het',
  });
  expect(await owner.api.families.partners({ id, variant_id: PLAIN })).toMatchObject({
    count: 2,
    results: [{ id: keyOf('1:45:G'), compound_het: 'phase_unknown' }],
  });
  const sorted = await owner.api.variants.list({
    sample_id: id,
    filter: 'pos > 0',
    ordering: ['gnomad_g_max'],
  });
  expect(sorted.results.map(({ pos }) => pos)).toEqual([20, 45, 22]);
});

const home = scratch();
const cli = (client, ...args) =>
  varya(args, { home, env: { VARYA_SERVER: clinic.server.url, VARYA_TOKEN: client.token } });

describe('what is written of a variant', () => {
  let sample, id;
  const rowOf = async (key) => (await api.variants.list({ sample_id: id, id: key })).results[0];

  beforeAll(async () => {
    sample = await clinic.newCase(undefined, { full_name: 'Olga Petrova' });
    ({ id } = sample);
    await include(author, id, PATHOGENIC, CLASSES.pathogenic);
  });

  it("replaces one's own text, and a colleague's only once it is seen", async () => {
    for (const field of ['comment', 'internal_note']) {
      for (const text of ['First', 'Mine'])
        await api.variants.decide({ id, variant_id: PLAIN, [field]: text });
      await expect(
        colleague.api.variants.decide({ id, variant_id: PLAIN, [field]: 'Theirs' }),
      ).rejects.toMatchObject({
        details: { conflicts: [{ field, theirs: 'Mine' }] },
      });
    }
    const write = (verb, flag) => cli(colleague, 'variants', verb, `#${id}`, PLAIN, 'Theirs', flag);
    const [refused] = await Promise.all([write('comment', '--yes'), write('note', '--append')]);
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Mine[^]*--replace/) });
    expect(await rowOf(PLAIN)).toMatchObject({ comment: 'Mine', internal_note: 'Mine\nTheirs' });
  });

  it('tells a withheld secondary finding from a printed one', async () => {
    await include(author, id, OTHER_PLAIN, CLASSES.pathogenic);
    await api.reports.remark({ id, variant_id: OTHER_PLAIN, is_secondary: true });
    expect(await passing(author, sample, 'withheld = true')).toBe('2:20:T');
    const { results } = await clinic.server.owner.api.search.variants({
      query: OTHER_PLAIN,
      project_ids: [sample.project_id],
    });
    expect(results).toMatchObject([{ in_report: true, withheld: true }]);
    await api.reports.edit({ id, secondary_consent: 'Form 7' });
    expect(await passing(author, sample, 'withheld = true')).toBe('');
  });

  it('finds the patient by the words of her name in any order', async () => {
    const found = async (search) => (await api.samples.list({ search })).count;
    expect([await found('Petrova Olga'), await found('petrova, case'), await found('Petrova Anna')]).toEqual([
      1, 1, 0,
    ]);
    expect((await clinic.server.owner.api.users.list({ search: 'Author Test' })).count).toBe(1);
  });

  it('prints the comment, and the note in no draft and no signed format', async () => {
    const { digest } = await api.reports.check({ id });
    for (const variant_id of [PATHOGENIC, keyOf('2:22:T')])
      await api.variants.decide({ id, variant_id, internal_note: 'Hearsay' });
    expect((await api.reports.check({ id })).digest).toBe(digest);
    await api.variants.decide({ id, variant_id: PATHOGENIC, comment: 'Printable' });
    const texts = [(await pdfPages(await bytesOf(api.reports.download({ id })))).join()];
    await signWithReasons(author, id, 'positive');
    texts.push(await wordReport(author, id), String(await bytesOf(api.reports.content({ id }))));
    expect(texts.map((text) => text.match(/Printable|Hearsay/g))).toEqual(Array(3).fill(['Printable']));
  });

  it('lists the signed report after a purge, nameless, and to nobody else', async () => {
    const nameIn = async (language) => (await api.reports.download({ id, version: 1, language })).name;
    expect([await nameIn('en'), await nameIn('ru')]).toEqual([
      `case.report-${id}-1.en.pdf`,
      `case.report-${id}-1.ru.pdf`,
    ]);
    expect((await api.reports.signed({ only_deleted: true })).count).toBe(0);
    await api.trash.deleteSample({ id });
    await api.trash.purge({ kind: 'samples', ids: [id] });
    expect((await api.reports.signed({ only_deleted: true, search: `${id}-1` })).results).toMatchObject([
      { number: `${id}-1`, sample: { id, name: null }, is_deleted: true },
    ]);
    expect((await (await clinic.server.user()).api.reports.signed({})).count).toBe(0);
  });
});

it('says that a name lacks its gene', async () => {
  const { id: project_id } = await clinic.newProject();
  await expect(api.annotation.resolve({ query: 'c.232_233del', project_id })).rejects.toThrow('lacks a gene');
  await expect(clinic.server.owner.api.search.variants({ query: 'p.Arg12Gly' })).rejects.toThrow(
    'lacks a gene',
  );
});
