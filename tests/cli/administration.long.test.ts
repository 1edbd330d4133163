import { statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { varya } from '../support/cli.js';
import { scratch, scratchFile } from '../support/files.js';
import { demo, PASSWORD, registerDemo, testServer } from '../support/server.js';

let server;
const [home, folder] = [scratch(), scratch()];
const run = (args, options = {}) => varya(args, { home: server.home, ...options });
async function json(...args) {
  const { stdout, stderr, exitCode } = await run([...args, '--json', '--yes'], { input: PASSWORD });
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
}

beforeAll(async () => {
  server = await testServer({ env: { VARYA_ALLOWED_FOLDERS: folder } });
  await registerDemo(server);
});

describe.concurrent('commands for', () => {
  it('users, money and named servers', async () => {
    await json('users', 'create', 'anna@example.org', '--role', 'expert', 'discount=10');
    expect(await json('balance', 'top-up', 'Anna@example.org', '100,50')).toMatchObject({ balance: 100.5 });
    const remote = (args, input) =>
      varya(args, { home, input, env: { VARYA_HOME: undefined, XDG_DATA_HOME: home } });
    await remote(['servers', 'add', 'lab', server.url]);
    await remote(['login', 'anna@example.org', '--server', 'lab'], PASSWORD);
    expect((await remote(['balance', 'show'])).stdout).toBe('balance\t100.5\nprepaid\t0');
    expect((await remote(['servers', 'list'])).stdout).toContain(
      `lab\t${server.url}\tanna@example.org\ttrue`,
    );
    expect(statSync(join(home, 'client/config.json')).mode & 0o777).toBe(0o600);
  });

  it('panels, which keep what an edit does not name', async () => {
    const made = await json(
      'panels',
      'create',
      'p2',
      '--bed',
      (await demo()).bed,
      'mean_dp=50',
      'mutation_types=germ,somat',
    );
    expect(await json('panels', 'edit', 'p2', 'second_reviewer=true')).toEqual({
      ...made,
      mean_dp: 50,
      second_reviewer: true,
    });
  });

  it('mutation databases', async () => {
    await json('databases', 'create', 'Lab');
    await json('mutations', 'set', 'Lab', 'SYNTH1:c.151G>T', '--class', 'vus');
    await json('mutations', 'set', 'Lab', 'SYNTH1:c.151G>T', '--class', 'pathogenic', '--reason', 'New data');
    const { path } = await json('databases', 'export', 'Lab', '--out', home);
    const { genome_version } = await json('databases', 'create', 'Copy');
    await json('databases', 'import', 'Copy', path, '--build', genome_version);
    expect(await json('mutations', 'list', 'Copy')).toMatchObject([
      { cdna: 'c.151G>T', pathogen_class: 'CLASS5_PATHOGENIC' },
    ]);
  });

  it('storages and files', async () => {
    scratchFile('run/S_R1.fq.gz', 'reads', folder);
    await json('storages', 'add', 'Disk', folder);
    const [{ path }] = await json('storages', 'browse', 'Disk', 'run');
    expect(await json('storages', 'fetch', 'Disk', path)).toMatchObject([
      { status: 'uploaded', client_size: 5 },
    ]);
    expect(await json('files', 'delete', 'S_R1.fq.gz')).toMatchObject({ failed: 0 });
  });

  it('the doctor, who says how to mend what is wrong', async () => {
    const { stdout, exitCode } = await run(['doctor', '--json'], {
      env: { PATH: '', VARYA_CACHE: scratch() },
    });
    expect(JSON.parse(stdout)).toEqual(
      expect.arrayContaining([
        { area: 'programs', status: 'fail', detail: 'bwa is not installed.', remedy: 'Run: varya setup' },
        expect.objectContaining({ area: 'references', status: 'ok' }),
        expect.objectContaining({ area: 'server', status: 'ok' }),
      ]),
    );
    expect(exitCode).toBe(1);
  });
});
