import { beforeAll, expect, it } from 'vitest';
import { updateCarrierIndex } from '../../src/server/review/cohort/index-upkeep.js';
import { tabbed, vcf } from '../support/annotation.js';
import { passing, registerClinic, variantsOf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, attach, testServer, upload } from '../support/server.js';

const SITES = {
  a: 'chr1 20 . C T',
  b: 'chr1 22 . A G',
  c: 'chr1 30 . C A',
  d: 'chr2 20 . C T',
  e: 'chr2 105 . C T',
};

let server, client, own;

/** Gives an imported sample the gaps that one with reads has. */
async function addGaps(sample, ...gaps) {
  const { db, storage } = server.services;
  const { id, storage_prefix, files } = await db
    .selectFrom('analyses')
    .selectAll()
    .where('sample_id', '=', sample.id)
    .executeTakeFirst();
  const path = scratchFile('gaps.tsv', tabbed('chrom start end reason mean_dp', ...gaps));
  await storage.moveIn(`${storage_prefix}/coverage-gaps.tsv`, path);
  await db
    .updateTable('analyses')
    .set({ files: JSON.stringify([...JSON.parse(files), 'coverage-gaps.tsv']) })
    .where('id', '=', id)
    .execute();
}

const frequencies = async (query = {}) =>
  Object.values(await variantsOf(client, own, { calc_project_freq: true, ...query })).map(
    (row) => row.project_freq,
  );
const segments = () => server.services.db.selectFrom('carrier_segments').selectAll().execute();

beforeAll(async () => {
  server = await testServer();
  client = server.owner;
  await registerClinic(server);
  const panelOf = async (slug, bed) =>
    (
      await client.api.panels.create({
        name: slug,
        slug,
        BEDFile: await attach(client, scratchFile('a.bed', tabbed(...bed))),
      })
    ).id;
  const [wide, narrow] = [
    await panelOf('wide', ['chr1 10 40', 'chr2 10 40']),
    await panelOf('narrow', ['chr1 10 40']),
  ];
  const project = await client.api.projects.create({ name: 'Mixed', panel: wide });
  const add = async (name, calls, fields = {}) => {
    const records = Object.entries(calls).map(([site, filter]) => `${SITES[site]} 99 ${filter} . GT 0/1`);
    const file_id = await upload(client, scratchFile('calls.vcf', vcf(records, { samples: 'S' })), 'import');
    return analyse(
      client,
      await client.api.samples.create({ project_id: project.id, name, imported: { file_id }, ...fields }),
    );
  };
  const samples = await Promise.all([
    add('own', { a: 'PASS', b: 'PASS', c: 'PASS', d: 'PASS', e: 'PASS' }),
    add('failed', { a: 'LowQual', c: 'PASS' }),
    add('thin', { c: 'PASS' }, { patient_id: 'twice' }),
    add('again', { a: 'LowQual' }, { patient_id: 'twice' }),
  ]);
  own = samples[0];
  await client.api.projects.update({ id: project.id, panel: narrow });
  const other = await add('narrow', {});
  await addGaps(samples[2], 'chr1 19 22 low_depth 2');
  await addGaps(other, 'chr1 21 22 ambiguous 90', 'chr1 29 30 low_depth 18');
  await updateCarrierIndex(server.services);
});

// Four families. a: two have only failed calls or no reads. b: one has no reads, and another has a member with some.
// c: thin reads still count. d: one panel lacks it. e: no panel has it.
const EXPECTED = [1 / 2, 1 / 3, 3 / 4, 1 / 3, null];

it('counts neither failed calls nor unread samples, whether or not the index holds them', async () => {
  const { db, storage } = server.services;
  // A segment of another layout, which must not be read.
  await storage.moveIn('carriers/other.parquet', scratchFile('other', 'no such layout'));
  await db.updateTable('carrier_segments').set({ storage_key: 'carriers/other.parquet' }).execute();
  expect(await frequencies()).toEqual(EXPECTED);

  await updateCarrierIndex(server.services);
  expect((await segments()).map(({ run_ids }) => JSON.parse(run_ids).length)).toEqual([5]);
  expect(await frequencies()).toEqual(EXPECTED);
  expect(await frequencies({ filter: 'project_freq < 0.4' })).toEqual([1 / 3, 1 / 3, null]);
  expect((await client.api.search.variants({ query: 'chr1:22-22' })).count).toBe(1);
});

it("refuses a contig that the reference lacks, and warns of a filter's name that no call has", async () => {
  await expect(passing(client, own, 'chrom = 71')).rejects.toThrow(/cannot be "71".*chr1, chr2/);
  expect(await passing(client, own, 'chrom in (2, chrY)')).toBe('2:20:T 2:105:T');
  const { warnings } = await client.api.variants.list({ sample_id: own.id, filter: 'filter = LowQual' });
  expect(warnings).toEqual([expect.stringContaining('Those that occur: PASS')]);
});

it('keeps a saved preset and a panel usable when they hold a value that cannot exist', async () => {
  const { db } = server.services;
  const filter = 'func in (missense, typo)';
  const { id } = await client.api.presets.create({ name: 'Ours', type_vc: 'germ', filter: 'pos > 1' });
  await db.updateTable('presets').set({ filter }).execute();
  expect((await client.api.presets.list()).results.find((preset) => preset.id === id)).toMatchObject({
    filter: 'func in (missense_variant)',
    description: expect.stringContaining('"typo"'),
  });

  const panel = await db.selectFrom('panels').selectAll().executeTakeFirst();
  const settings = JSON.stringify({ ...JSON.parse(panel.settings), report_filter: filter });
  await db.updateTable('panels').set({ settings }).where('id', '=', panel.id).execute();
  expect(await client.api.panels.edit({ id: panel.id, name: 'Renamed' })).toMatchObject({
    report_filter: filter,
  });
  await expect(client.api.panels.edit({ id: panel.id, report_filter: 'hz = typo' })).rejects.toThrow(
    'cannot be',
  );
});
