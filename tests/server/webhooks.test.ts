import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { toText } from '../../src/core/index.js';
import { systemClock } from '../../src/core/sdk/clock.js';
import { backUp } from '../../src/server/integrations/backup/backup.js';
import { restore } from '../../src/server/integrations/backup/restore.js';
import { signedHeaders } from '../../src/server/integrations/webhooks/signature.js';
import { readConfig } from '../../src/server/platform/config.js';
import { runChange } from '../../src/server/platform/database/change.js';
import { notify } from '../../src/server/platform/events.js';
import { registerClinic, sampleWith } from '../support/clinic.js';
import { scratch } from '../support/files.js';
import { isSignedWith, webhookReceiver } from '../support/receiver.js';
import { testServer } from '../support/server.js';
import { signWithReasons } from '../support/signing.js';

const MINUTE = 60_000;
let aheadMs = 0;
const clock = { ...systemClock, now: () => Date.now() + aheadMs };

let server, api, receiver, project, sample, hook;
beforeAll(async () => {
  receiver = await webhookReceiver();
  server = await testServer({ env: { VARYA_WEBHOOK_HOSTS: receiver.host, VARYA_LOG_LEVEL: 'error' }, clock });
  ({ api } = server.owner);
  await registerClinic(server);
  project = await api.projects.create({ name: 'Private project' });
  sample = await api.samples.create({ project_id: project.id, name: 'Private' });
});
beforeEach(async () => {
  for (const { id } of (await api.webhooks.list()).results) await api.webhooks.remove({ id });
  hook = await api.webhooks.create({ name: 'LIMS', url: receiver.url });
  receiver.requests.length = 0;
  receiver.answer = () => ({ status: 204 });
});

const raise = (services = server.services) =>
  notify(services, 'reportSigned', { sampleId: sample.id, version: 1 });
/** Lets time pass, and gives the number of requests so far. */
async function after(ms) {
  await server.services.webhooks.sendDue();
  aheadMs += ms;
  await server.services.webhooks.sendDue();
  return receiver.requests.length;
}
const shown = async () => (await api.webhooks.list()).results[0];

describe('webhooks', () => {
  it('are signed as in the example of the Standard Webhooks libraries', () => {
    const headers = signedHeaders(
      'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw',
      'msg_p5jXN8AQM9LWM0D4loKWxJek',
      '{"test": 2432232314}',
      1614265330_000,
    );
    expect(headers['webhook-signature']).toBe('v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=');
  });

  it('tell of a failure, a result, a signature and an amendment, by ids with which a limited token fetches the report', async () => {
    const failed = await sampleWith(server.owner, project, 'Private 1', { '1:20:T': '0/9:1,1:2:.' });
    const { id, task, result } = await sampleWith(
      server.owner,
      project,
      'Private 2',
      { '1:20:T': 'het' },
      { full_name: 'Private' },
    );
    const { token } = await api.apiTokens.create({
      name: 'LIMS',
      actions: ['read_reports'],
      project_ids: [project.id],
    });
    const lims = server.client({ token }).api;
    await signWithReasons(server.owner, id, 'negative');
    await api.reports.reopen({ id, reason: 'Private reason' });
    await expect(lims.reports.download({ id })).rejects.toMatchObject({ code: 'tokens:signedOnly' });
    await signWithReasons(server.owner, id, 'negative');
    await after(0);

    const ids = { sample_id: id, project_id: project.id };
    expect(receiver.requests.map(({ event: { type, data } }) => [type, data])).toEqual([
      [
        'sample.failed',
        { ...ids, sample_id: failed.id, task_id: failed.task.id, task_kind: 'analysis', reason: 'input' },
      ],
      [
        'sample.analysed',
        { ...ids, task_id: task.id, task_kind: 'analysis', result_uuid: result.uuid, is_waiting: false },
      ],
      ['report.signed', { ...ids, report_id: `${id}-1`, version: 1, replaces: null }],
      ['report.amended', { ...ids, report_id: `${id}-2`, version: 2, replaces: `${id}-1` }],
    ]);
    expect(receiver.requests.every((request) => isSignedWith(hook.secret, request))).toBe(true);
    expect(JSON.stringify(receiver.requests)).not.toMatch(/private|negative/i);
    const { sample_id, version, report_id } = receiver.requests[2].event.data;
    expect(await toText((await lims.reports.content({ id: sample_id, version })).body)).toContain(
      `"${report_id}"`,
    );
  });

  it('send nothing of a change that is rolled back, nor what was not asked for', async () => {
    const undone = runChange(server.services, async (services) => {
      await raise(services);
      throw new Error('Rolled back');
    });
    await expect(undone).rejects.toThrow('Rolled back');
    await api.webhooks.update({ id: hook.id, events: ['sample.failed'] });
    await api.webhooks.create({
      name: 'Other',
      url: receiver.url,
      project_ids: [(await api.projects.create({ name: 'Other' })).id],
    });
    await raise();
    expect(await after(0)).toBe(0);
  });

  it('wait for a receiver that is down, at longer and longer intervals, and never give up', async () => {
    await receiver.goDown();
    await raise();
    await after(0);
    expect(await shown()).toMatchObject({
      waiting_count: 1,
      problem: expect.stringContaining('could not be reached'),
    });
    await receiver.comeUp();
    receiver.answer = () => ({ status: 500 });
    expect([
      await after(6000),
      await after(6000),
      await after(MINUTE),
      await after(MINUTE),
      await after(2 * MINUTE),
    ]).toEqual([1, 1, 2, 2, 3]);
    for (let round = 0; round < 10; round++) await after(70 * MINUTE);
    receiver.answer = () => ({ status: 503, headers: { 'retry-after': '7200' } });
    expect([await after(70 * MINUTE), await after(70 * MINUTE)]).toEqual([14, 14]);
    receiver.answer = () => ({ status: 200 });
    expect([await after(70 * MINUTE), await after(70 * MINUTE)]).toEqual([15, 15]);
    expect(new Set(receiver.requests.map(({ headers, body }) => headers['webhook-id'] + body)).size).toBe(1);

    const [delivery] = (await api.webhooks.deliveries({ id: hook.id })).results;
    expect(delivery).toMatchObject({ status: 'delivered', attempts: 16, problem: null });
    const { secret } = await api.webhooks.renewSecret({ id: hook.id });
    await api.webhooks.resend({ id: hook.id, delivery_ids: [delivery.id] });
    expect(await after(0)).toBe(16);
    expect([hook.secret, secret].map((each) => isSignedWith(each, receiver.requests.at(-1)))).toEqual([
      false,
      true,
    ]);
  });

  it('follow no redirect, pause when the receiver is gone, and keep their events meanwhile', async () => {
    receiver.answer = () => ({ status: 307, headers: { location: `${receiver.url}/elsewhere` } });
    expect(await api.webhooks.test({ id: hook.id })).toEqual({
      ok: false,
      problem: expect.stringContaining('redirect'),
    });
    receiver.answer = () => ({ status: 410 });
    await raise();
    await after(0);
    await raise();
    expect([await after(MINUTE), await shown()]).toMatchObject([2, { paused_by: 'gone', waiting_count: 2 }]);
    receiver.answer = () => ({ status: 204 });
    await api.webhooks.update({ id: hook.id, is_paused: false });
    expect([await after(0), await shown()]).toMatchObject([4, { is_paused: false, waiting_count: 0 }]);
    expect(new Set(receiver.requests.map(({ path }) => path))).toEqual(new Set(['/hook']));
  });

  it('go only to a listed host, and keep their secret out of the database, the lists and the trail', async () => {
    const unlisted = await webhookReceiver();
    await expect(api.webhooks.create({ name: 'x', url: unlisted.url })).rejects.toThrow(
      'VARYA_WEBHOOK_HOSTS',
    );
    await expect(api.webhooks.update({ id: hook.id, url: unlisted.url })).rejects.toThrow(
      'VARYA_WEBHOOK_HOSTS',
    );
    await expect(
      api.webhooks.create({ name: 'x', url: `http://name:word@${receiver.host}/` }),
    ).rejects.toThrow('no name or password');
    const { db } = server.services;
    // As if the host had since been taken off the list.
    const rows = await db.updateTable('webhooks').set({ url: unlisted.url }).returningAll().execute();
    await raise();
    await after(0);
    expect([unlisted.requests, (await shown()).problem]).toEqual([
      [],
      expect.stringContaining('VARYA_WEBHOOK_HOSTS'),
    ]);
    expect(JSON.stringify([rows, await shown(), await api.audit.list()])).not.toContain(hook.secret.slice(6));
  });

  it('are paused in a restored copy, which sends what waited once it is resumed', async () => {
    receiver.answer = () => ({ status: 500 });
    await raise();
    await after(0);
    const [folder, home] = [join(scratch(), 'backup'), scratch()];
    const { config } = server.services;
    await backUp(config, folder);
    await api.webhooks.remove({ id: hook.id });
    const env = {
      VARYA_WEBHOOK_HOSTS: receiver.host,
      VARYA_SECRET_KEY: config.VARYA_SECRET_KEY,
      VARYA_DATABASE_URL: '',
      VARYA_STORAGE_URL: '',
    };
    expect((await restore(readConfig(home, env), folder)).pausedWebhooks).toBe(1);

    receiver.answer = () => ({ status: 204 });
    aheadMs += MINUTE;
    const copy = await testServer({ home, env, clock });
    await copy.services.webhooks.sendDue();
    expect(receiver.requests).toHaveLength(1);
    await copy.owner.api.webhooks.update({ id: hook.id, is_paused: false });
    await copy.services.webhooks.sendDue();
    expect(receiver.requests.map((request) => isSignedWith(hook.secret, request))).toEqual([true, true]);
  });
});
