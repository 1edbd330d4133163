import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { varya } from '../support/cli.js';
import { scratch, scratchFile } from '../support/files.js';
import { gateway } from '../support/gateway.js';
import { illuminaPair, payingUser } from '../support/runs.js';
import { registerDemo, testServer } from '../support/server.js';

const PART_BYTES = 65_536;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const isPart = ({ method }) => method === 'PUT';

it.each([
  ['upload', (root) => ['upload', join(root, 'run'), '--analyze']],
  ['watch', (root) => ['watch', root, '--once']],
])(
  '%s: 24 samples, killed in mid-upload and again while paying, end whole and charged once each',
  async (_, argsFor) => {
    const server = await testServer({ env: { VARYA_PART_BYTES: String(PART_BYTES) } });
    const user = await payingUser(server, await registerDemo(server));
    const [home, root] = [scratch(), scratch()];
    const paths = Array.from({ length: 24 }, (_, at) =>
      illuminaPair(`S${at}`, at + 1, join(root, 'run'), 2000),
    ).flat();
    scratchFile('run/FastqComplete.txt', '', root);
    const parts = paths.reduce((sum, path) => sum + Math.ceil(readFileSync(path).length / PART_BYTES), 0);
    expect(parts).toBeGreaterThan(paths.length);

    // The command dies after the server has done the work of a request, and before it hears so.
    let command, isFatal;
    let partsSent = 0;
    const { url } = await gateway(server.url, {
      passes(request) {
        if (isPart(request)) partsSent++;
        return !(isFatal(request) && command.kill('SIGKILL'));
      },
    });
    const attempt = (fits, count) => {
      isFatal = (request) => fits(request) && --count <= 0;
      return (command = varya([...argsFor(root), '--project', 'P', '--yes'], {
        home,
        env: { VARYA_SERVER: url, VARYA_TOKEN: user.token },
      }));
    };

    expect((await attempt(isPart, 41)).signal).toBe('SIGKILL');
    expect((await user.api.files.list({ status: ['uploading'] })).count).toBeGreaterThan(0);
    expect((await attempt(({ url }) => url.endsWith('/analyze/'), 9)).signal).toBe('SIGKILL');
    expect(await user.charges()).toHaveLength(9);
    expect((await attempt(() => false)).exitCode).toBe(0);

    const { results: samples } = await user.api.samples.list();
    expect([samples.length, new Set(samples.map(({ run }) => run))]).toEqual([24, new Set(['run'])]);
    const charges = await user.charges();
    expect(charges.map(({ task_id }) => task_id).sort()).toEqual(samples.map(({ task }) => task.id).sort());
    // At most the three parts that were in flight went twice.
    expect(partsSent - parts).toBeOneOf([0, 1, 2, 3]);
    const stored = await server.services.db.selectFrom('files').select(['name', 'storage_key']).execute();
    const checksums = stored.map(async (file) => [
      file.name,
      sha256(await buffer(await server.services.storage.read(file.storage_key))),
    ]);
    expect((await Promise.all(checksums)).sort()).toEqual(
      paths.map((path) => [basename(path), sha256(readFileSync(path))]).sort(),
    );
    await server.close();
  },
);
