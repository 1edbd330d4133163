// Copy number from depth through the server, on the demo: a trio, a signed adult, and a carrier of a two-exon deletion.
import { buffer } from 'node:stream/consumers';
import { beforeAll, expect, it } from 'vitest';
import { awaitCopyNumberTasks } from '../../src/core/sdk/copy-number.js';
import { fetchDepthPlot } from '../../src/core/sdk/depth-plot.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { demoServer } from '../support/demo.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import { scratchFile } from '../support/files.js';
import { analyse, upload } from '../support/server.js';
import { CLASSES, include, openPoints, signWithReasons } from '../support/signing.js';

let server, user, samples;

beforeAll(async () => {
  server = await demoServer();
  user = await server.as('user');
  ({ samples } = server.demo);
});

const eventsOf = async ({ id }, query = {}) =>
  (await user.api.variants.list({ sample_id: id, filter: 'kind = structural', ...query })).results;
const summaryOf = async ({ id }) => (await user.api.samples.get({ id })).result.copy_number;

it('finds the deletion with no option, and nothing in the others', async () => {
  expect(await eventsOf(samples.deletion)).toMatchObject([
    {
      alt: '<DEL>',
      gene: 'SYNTH1',
      exon: '3-4',
      hz: 'het',
      copy_number: 1,
      filter: 'PASS',
      callers: 'depth',
    },
  ]);
  for (const part of ['mother', 'father', 'child', 'signed'])
    expect(await eventsOf(samples[part])).toEqual([]);
});

it('compares with no relative, tumour or failed sample, and says so where too few are left', async () => {
  expect(await summaryOf(samples.deletion)).toMatchObject({ verdict: 'called', references: 4 });
  expect(await summaryOf(samples.child)).toMatchObject({ verdict: 'too_few_references' });
  // One of each family, and no tumour of them.
  expect((await summaryOf(samples.tumour)).tumour).toMatchObject({
    background_normals: 3,
    background_tumours: 0,
  });
  const { id } = samples.child;
  expect(await openPoints(user, samples.father.id, 'negative')).toContain('copy_number');
  const { count, results } = await user.api.coverage.copies({ id, incomplete: true });
  expect([count, results[0].state]).toEqual([24, 'too_few_references']);
});

it('prints it on a positive report, and asks for no reason', async () => {
  const { id } = samples.mother;
  expect(await openPoints(user, id)).toContain('copy_number');
  const [variant] = (await user.api.variants.list({ sample_id: id })).results;
  await include(user, id, variant.id, CLASSES.pathogenic);
  expect(await openPoints(user, id, 'positive')).not.toContain('copy_number');
  expect(await wordReport(user, id)).toContain('that needs 3 unrelated samples');
});

it('keeps the call through a reannotation, and prints it with its picture', async () => {
  const { id } = samples.deletion;
  const [event] = await eventsOf({ id });
  await waitForTask(user, (await user.api.annotation.reannotateSample({ id, force: true })).task);
  expect(await eventsOf({ id })).toMatchObject([{ id: event.id }]);

  const { points } = await fetchDepthPlot(user, await user.api.samples.get({ id }), event);
  const inside = points.filter(({ isInside }) => isInside);
  expect(inside.map(({ exon, ratio, band }) => [exon, ratio < band[0]])).toEqual([
    [3, true],
    [4, true],
  ]);

  expect(await openPoints(user, id, 'negative')).toContain(`variant:${event.id}`);
  await include(user, id, event.id, CLASSES.pathogenic);
  const text = (await pdfPages(await bytesOf(user.api.reports.download({ id, language: 'en' })))).join(' ');
  expect(text).toContain('Depth by exon: SYNTH1');
  expect(text).toContain('looked for by read depth, against other samples of the same panel (references: 4)');
});

it('alerts a signed case whose deletion shows only once it has references, and leaves its report', async () => {
  // A person of no organization has no references, however many others the panel has read.
  const outsider = await server.user();
  const { api } = outsider;
  await server.owner.api.billing.topUp({ id: outsider.id, amount: 5000, idempotency_key: 'outsider-funds' });
  const { panel } = server.demo.project;
  const project = await api.projects.create({ name: 'Alone', panel: panel.id });
  const { file_ids } = samples.deletion;
  const files = await server.services.db
    .selectFrom('files')
    .selectAll()
    .where('id', 'in', file_ids)
    .orderBy('id')
    .execute();
  const uploaded = files.map(async ({ name, storage_key }) =>
    upload(outsider, scratchFile(name, await buffer(await server.services.storage.read(storage_key)))),
  );
  const late = await api.samples.create({
    project_id: project.id,
    name: 'Late',
    file_ids: await Promise.all(uploaded),
  });
  const { id } = await analyse(outsider, late);
  const eventsOfLate = async () =>
    (await api.variants.list({ sample_id: id, filter: 'kind = structural' })).results;
  expect((await api.annotation.callCopyNumber({ ids: [id] })).results).toEqual([]);
  await signWithReasons(outsider, id, 'negative');
  const before = await bytesOf(api.reports.download({ id }));

  const organization = await server.owner.api.organizations.create({ name: 'Joined' });
  for (const member of [outsider.id, server.demo.project.owner.id])
    await server.owner.api.users.update({ id: member, organization: organization.id });
  for await (const task of awaitCopyNumberTasks(outsider, [id])) expect(task.error).toBeNull();
  expect((await api.alerts.list({ sample_id: id })).results).toMatchObject([
    { gene: 'SYNTH1', variant_id: expect.stringContaining('<DEL>') },
  ]);
  expect(await eventsOfLate()).toEqual([]);
  expect(await bytesOf(api.reports.download({ id }))).toEqual(before);
});
