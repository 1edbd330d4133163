import { describe, expect, it, onTestFinished } from 'vitest';
import { notify } from '../../src/server/platform/events.js';
import { registerClinic, sampleWith } from '../support/clinic.js';
import { scratch } from '../support/files.js';
import { databaseSettings, hasPostgres } from '../support/real-servers.js';
import { isSignedWith, webhookReceiver } from '../support/receiver.js';
import { ServerProcess } from '../support/server-process.js';
import { testServer } from '../support/server.js';
import { signWithReasons } from '../support/signing.js';

const PATIENCE = { timeout: 30_000, interval: 50 };

it('loses no event when the receiver is down and the server is killed, before an attempt or during one', async () => {
  const receiver = await webhookReceiver();
  const env = { ...(await databaseSettings()), VARYA_WEBHOOK_HOSTS: receiver.host, VARYA_LEASE_SECONDS: '3' };
  const server = new ServerProcess(scratch(), env);
  onTestFinished(() => void server.stop('SIGKILL'));
  await registerClinic(server);
  const owner = await (await server.start()).owner();
  const { id: hookId, secret } = await owner.api.webhooks.create({ name: 'LIMS', url: receiver.url });
  await receiver.goDown();

  const project = await owner.api.projects.create({ name: 'Cases' });
  await sampleWith(owner, project, 'broken', { '1:20:T': '0/9:1,1:2:.' });
  const { id } = await sampleWith(owner, project, 'case', { '1:20:T': 'het' });
  await signWithReasons(owner, id, 'negative');
  await owner.api.reports.reopen({ id, reason: 'A new class' });
  await signWithReasons(owner, id, 'negative');
  await server.stop('SIGKILL');

  receiver.answer = () => undefined;
  await receiver.comeUp();
  await server.start();
  await expect.poll(() => receiver.requests.length, PATIENCE).toBe(1);
  // Spares the test the others' back-off. The one whose attempt is cut short is left to come back by itself.
  const { webhooks } = (await server.owner()).api;
  const { results } = await webhooks.deliveries({ id: hookId });
  const others = results.filter(({ event_id }) => event_id !== receiver.requests[0].headers['webhook-id']);
  await webhooks.resend({ id: hookId, delivery_ids: others.map((delivery) => delivery.id) });
  await server.stop('SIGKILL');
  const [unanswered] = receiver.requests.splice(0);

  receiver.answer = () => ({ status: 204 });
  await server.start();
  const types = () => receiver.requests.map(({ event }) => event.type).sort();
  await expect
    .poll(types, PATIENCE)
    .toEqual(['report.amended', 'report.signed', 'sample.analysed', 'sample.failed']);
  expect(receiver.requests.every((request) => isSignedWith(secret, request))).toBe(true);
  expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toContain(
    unanswered.headers['webhook-id'],
  );
}, 120_000);

describe.runIf(hasPostgres)('two servers on one PostgreSQL', () => {
  it('send each of 200 events once', async () => {
    const receiver = await webhookReceiver();
    const shared = {
      VARYA_WEBHOOK_HOSTS: receiver.host,
      VARYA_SECRET_KEY: 'k'.repeat(32),
      VARYA_STORAGE_URL: `file://${scratch()}`,
    };
    const first = await testServer({ env: shared });
    const servers = [first, await testServer({ env: first.env })];
    const { api } = first.owner;
    const hook = await api.webhooks.create({ name: 'LIMS', url: receiver.url });
    await api.webhooks.update({ id: hook.id, is_paused: true });
    await registerClinic(first);
    const sample = await api.samples.create({
      project_id: (await api.projects.create({ name: 'P' })).id,
      name: 'S',
    });
    for (let version = 1; version <= 200; version++)
      await notify(first.services, 'reportSigned', { sampleId: sample.id, version });
    await api.webhooks.update({ id: hook.id, is_paused: false });
    await Promise.all(servers.map(({ services }) => services.webhooks.sendDue()));
    const versions = receiver.requests.map(({ event }) => event.data.version);
    expect([versions.length, new Set(versions).size]).toEqual([200, 200]);
  });
});
