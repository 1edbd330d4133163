import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { addReference } from '../../src/pipeline/references/add.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { demo, PASSWORD, testServer } from '../support/server.js';

let server, data, home, email;
beforeAll(async () => {
  [server, data] = await Promise.all([testServer(), demo()]);
  await addReference(server.home, 'synthetic', {
    fasta: data.fasta,
    sources: [{ kind: 'genes', path: data.genes }],
  });
  ({ email } = (await server.user()).session.current);
  home = scratch();
});

/** As on another machine: a settings folder of its own, and no home named. */
const remote = (args, options = {}) =>
  varya(args, { home, ...options, env: { VARYA_HOME: undefined, XDG_DATA_HOME: home, ...options.env } });

describe('commands against a server elsewhere', () => {
  it('need a login, and exit with 4 without one', async () => {
    expect((await remote(['download', 'S', '--out', scratch(), '--server', server.url])).exitCode).toBe(4);
    const refused = await remote(['login', email, '--server', server.url], { input: 'not the password' });
    expect(refused).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('Unsuccessful login attempt'),
    });
    expect(
      (await remote(['login', email, '--server', server.url], { input: `${PASSWORD}\n` })).exitCode,
    ).toBe(0);
    expect(statSync(join(home, 'client/config.json')).mode & 0o777).toBe(0o600);
  });

  it("cannot name the server's files", async () => {
    const { exitCode, stderr } = await remote([
      'run',
      ...data.samples[0].fastq,
      '--bed',
      data.bed,
      '--reference',
      data.fasta,
      '--out',
      scratch(),
    ]);
    expect({ exitCode, stderr }).toEqual({
      exitCode: 2,
      stderr: expect.stringContaining('not a registered reference (those are: synthetic)'),
    });
  });

  it('upload once however often they are run, then analyse and export', async () => {
    const { name, fastq, planted } = data.samples[0];
    const upload = () => remote(['upload', ...fastq, '--project', 'Cardio', '--bed', data.bed, '--json']);
    const [first, second] = [await upload(), await upload()];
    expect(JSON.parse(first.stdout)).toMatchObject([{ sample: name, status: 'none' }]);
    expect(second.stdout).toBe(first.stdout);
    expect(await server.services.db.selectFrom('files').select('link_path').execute()).toEqual(
      fastq.map(() => ({ link_path: null })),
    );

    const analysed = await remote(['analyze', '--project', 'Cardio', '--wait', '--json']);
    expect(JSON.parse(analysed.stdout)).toMatchObject([{ status: 'done', variants_count: planted.length }]);
    const out = scratch();
    expect((await remote(['download', name, '--out', out, '--bam'])).exitCode).toBe(0);
    expect(readdirSync(join(out, name))).toEqual(
      expect.arrayContaining(['variants.tsv', 'report.pdf', 'reads.bam', 'reads.bam.bai']),
    );
  });

  it('upload bare files when no project is named', async () => {
    const [path] = data.samples[2].fastq;
    expect(JSON.parse((await remote(['upload', path, '--json'])).stdout)).toMatchObject([
      { status: 'uploaded', client_size: statSync(path).size, samples: [] },
    ]);
    expect((await remote(['upload', path, '--analyze'])).stderr).toContain('need --project');
  });

  it('stop working after logout, and work with a token', async () => {
    expect((await remote(['logout'])).exitCode).toBe(0);
    const list = ['variants', 'list', data.samples[0].name, '--server', server.url];
    expect((await remote(list)).exitCode).toBe(4);
    const { accessToken } = await server.client().login(email, PASSWORD);
    expect((await remote(list, { env: { VARYA_TOKEN: accessToken } })).stdout).toMatch(
      /^chrom\tpos\tref\talt/,
    );
  });
});
