import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { backUp } from '../../../src/server/integrations/backup/backup.js';
import { verify } from '../../../src/server/integrations/backup/verify.js';
import { expireReads, previewRetention } from '../../../src/server/integrations/disk/retention.js';
import { keepHouse } from '../../../src/server/housekeeping.js';
import { varyaHere } from '../../support/cli.js';
import { scratch, scratchFile } from '../../support/files.js';
import { bytesOf } from '../../support/reports.js';
import { analyse, demo, registerDemo, startAnalysis, testServer, upload } from '../../support/server.js';
import { signWithReasons } from '../../support/signing.js';
import { openTerminal } from '../../support/terminal.js';

let server, api, signer, project, father, child, place, uploadBytes;
const varya = (...args) => varyaHere(args, { home: server.home });
const pileupOf = ({ id }) => api.pileup.get({ id, ...place });

async function storedKeys() {
  const keys = [];
  for await (const { key } of server.services.storage.list()) keys.push(key);
  return keys;
}

/** As the server will be in so many days. */
function later(days) {
  const { clock } = server.services;
  return { ...server.services, clock: { ...clock, now: () => clock.now() + days * 86_400_000 } };
}

beforeAll(async () => {
  server = await testServer();
  ({ api } = server.owner);
  const panel = await registerDemo(server);
  signer = await server.user('admin', { first_name: 'Vera', last_name: 'Orlova' });
  project = await api.projects.create({ name: 'Ward', panel: panel.id });
  const { fastq } = (await demo()).samples[0];
  uploadBytes = fastq.reduce((sum, path) => sum + statSync(path).size, 0);
  const file_ids = [];
  for (const path of fastq) file_ids.push(await upload(server.owner, path));
  father = await api.samples.create({ project_id: project.id, name: 'father', gender: 'male', file_ids });
  father = await analyse(server.owner, father, { profile: 'fast' });
  const [{ chrom, pos, ref, alt }] = (await api.variants.list({ sample_id: father.id })).results;
  place = { chrom, pos, ref, alt };
  child = await api.samples.create({ project_id: project.id, name: 'child', father_id: father.id });
});

describe('stored reads', () => {
  it('are a CRAM, which a download gives as it is or as a BAM', async () => {
    expect((await storedKeys()).filter((key) => key.includes('reads.bam'))).toEqual([]);
    const out = scratch();
    expect((await varya('download', 'father', '--out', out, '--bam', '--cram')).exitCode).toBe(0);
    const { fasta } = await demo();
    const region = `${place.chrom}:${place.pos}-${place.pos}`;
    const count = async (name) =>
      Number(
        (await execa('samtools', ['view', '-c', '-T', fasta, join(out, 'father', name), region])).stdout,
      );
    expect(await count('reads.bam')).toBeGreaterThan(10);
    expect(await count('reads.cram')).toBe(await count('reads.bam'));
  });

  it('keep their reference from being removed', async () => {
    const [{ name }] = (await api.references.status({})).results;
    await expect(api.references.remove({ name })).rejects.toThrow('stored reads are aligned to it');
    expect((await varya('reference', 'remove', name, '--yes')).stderr).toContain('samples: 1; father');
  });

  it('are read from a backup’s genome, where the home has none of its own', async () => {
    const before = await pileupOf(father);
    const folder = join(scratch(), 'backup');
    expect(await backUp(server.services.config, folder, { references: false })).toMatchObject({
      missing: [],
    });
    const [genome] = (await storedKeys()).filter((key) => key.startsWith('genomes/'));
    await server.services.storage.remove(genome);
    rmSync(join(server.home, 'indexes'), { recursive: true });
    await expect(pileupOf(father)).rejects.toThrow();
    await server.services.storage.copyIn(genome, join(folder, 'storage', genome));
    expect(await pileupOf(father)).toEqual(before);
  });

  it('count in their project’s use of disk, for those who see the project', async () => {
    const cram = await Promise.all(
      ['reads.cram', 'reads.cram.crai'].map((name) => bytesOf(api.analyses.file({ id: father.id, name }))),
    );
    const { results, total } = await api.disk.usage({});
    expect(results).toMatchObject([
      {
        name: 'Ward',
        upload_size: uploadBytes,
        alignment_size: Buffer.concat(cram).length,
        size: total.size,
      },
    ]);
    expect(total.result_size).toBeGreaterThan(0);
    expect(await (await server.user('user')).api.disk.usage({})).toMatchObject({
      count: 0,
      total: { size: 0 },
    });
  });
});

it('reads the BAM of an earlier release as it does a CRAM', async () => {
  const { id } = father;
  const { db, storage } = server.services;
  async function answers() {
    const window = { id, referenceName: place.chrom, start: place.pos - 50, end: place.pos + 50 };
    const { htsget } = JSON.parse(String(await bytesOf(api.browser.reads(window))));
    const input = Buffer.concat(htsget.urls.map(({ url }) => Buffer.from(url.split(',')[1], 'base64')));
    const { stdout } = await execa('samtools', ['view', '-'], { input });
    expect(stdout.split('\n').length).toBeGreaterThan(10);
    return [stdout, await pileupOf(father)];
  }
  const ofCram = await answers();
  const { storage_prefix, files, cram_genome } = await db
    .selectFrom('analyses')
    .selectAll()
    .executeTakeFirst();
  const names = ['reads.bam', 'reads.bam.bai'];
  for (const name of names) {
    const bytes = await bytesOf(api.analyses.file({ id, name }));
    await storage.moveIn(`${storage_prefix}/${name}`, scratchFile(name, bytes));
  }
  const asBam = files.replaceAll('reads.cram', 'reads.bam').replace('.crai', '.bai');
  await db.updateTable('analyses').set({ files: asBam, cram_genome: null }).execute();
  expect(await answers()).toEqual(ofCram);
  await db.updateTable('analyses').set({ files, cram_genome }).execute();
  for (const name of names) await storage.remove(`${storage_prefix}/${name}`);
});

describe('a period for keeping reads', () => {
  it('is for ever at first, and is set only by someone who has seen it and what it removes', async () => {
    await signWithReasons(signer, father.id, 'error');
    await expireReads(later(40_000));
    expect((await varya('disk', 'keep', '30')).stderr).toContain('--yes');
    expect((await varya('disk', 'keep', '30', '--dry-run')).stderr).toContain(
      'No reads would be removed now',
    );
    expect(await api.disk.retention({})).toEqual({ days: null });
    expect((await varya('disk', 'keep', '30', '--yes')).exitCode).toBe(0);
    await expect(api.disk.setRetention({ days: 1, was: { days: null } })).rejects.toMatchObject({
      status: 409,
    });
  });

  it('is lifted in a restored home, whose reads would otherwise expire at its first start', async () => {
    const [folder, home] = [join(scratch(), 'backup'), scratch()];
    await backUp(server.services.config, folder, { references: false });
    const restored = (...args) => varyaHere(args, { home });
    expect((await restored('restore', folder)).stderr).toContain('varya disk keep 30');
    expect(JSON.parse((await restored('disk', 'keep', '--json')).stdout)).toEqual({ days: null });
  });

  it('is changed in the terminal UI after the same warning', async () => {
    const step = openTerminal(server.owner);
    await step('', 'Ward');
    await step('D', /Ward +[\d.]+ \w+[^]*reads are kept: 30/);
    await step('e', 'Days after closing');
    await step('45\r', /No reads would be removed[^]*days: 45/);
    await step('j\r', 'reads are kept: 45');
    await api.disk.setRetention({ days: 30 });
  });

  it('spares a closed parent while the child is open, and a file that an open sample shares', async () => {
    await expireReads(later(31));
    expect(await previewRetention(later(31), 30)).toMatchObject({ samples: 0, held_samples: 1 });
    await api.samples.update({ id: child.id, father_id: null, file_ids: father.file_ids });
    expect(await previewRetention(later(31), 30)).toMatchObject({ samples: 1, upload_size: 0 });
    await api.samples.update({ id: child.id, file_ids: [] });
    await expireReads(later(29));
    expect((await pileupOf(father)).reads.length).toBeGreaterThan(0);
  });

  it('removes what it said, leaves the results whole, and is finished after a fault', async () => {
    const { id } = father;
    const results = () =>
      Promise.all([
        api.variants.list({ sample_id: id }),
        api.coverage.targets({ id }),
        bytesOf(api.reports.download({ id })),
      ]);
    const before = await results();
    const { total } = await api.disk.usage({});
    const preview = await previewRetention(later(31), 30);
    expect(preview).toMatchObject({
      samples: 1,
      upload_size: uploadBytes,
      alignment_size: total.alignment_size,
    });

    vi.spyOn(server.services.storage, 'remove').mockRejectedValueOnce(new Error('The disk is away'));
    await expect(expireReads(later(31))).rejects.toThrow('away');
    await keepHouse(server.services);
    expect((await storedKeys()).filter((key) => /^(files|genomes)\/|reads\./.test(key))).toEqual([]);
    expect((await api.disk.usage({})).total.size).toBe(total.result_size);
    expect(await verify(server.services.config)).toMatchObject({ missing: [], orphaned: [] });
    expect(await results()).toEqual(before);
    const events = (await api.audit.list({ sample_id: id, action: 'deleted' })).results;
    expect(events.map(({ description }) => description)).toEqual([
      expect.stringMatching(/removed the reads of sample “father”.*days: 30/),
    ]);
  });

  it('is named, with the date, by everything that needed the reads', async () => {
    const { id } = father;
    const removed = /(removed|deleted,) on \d\d\.\d\d\.\d{4}/;
    await expect(pileupOf(father)).rejects.toThrow(removed);
    await expect(api.browser.reads({ id })).rejects.toThrow(removed);
    await expect(api.analyses.file({ id, name: 'reads.bam' })).rejects.toThrow(removed);
    await expect(startAnalysis(server.owner, father, { force: true })).rejects.toThrow(removed);
    const out = scratch();
    const { exitCode, stderr } = await varya('download', 'father', '--out', out, '--bam');
    expect([exitCode > 0, stderr]).toEqual([true, expect.stringMatching(removed)]);
    expect(statSync(join(out, 'father/variants.tsv')).size).toBeGreaterThan(0);
    await api.samples.update({ id: child.id, father_id: id });
    expect((await api.families.get({ id: child.id })).warnings.join()).toMatch(removed);
    const other = [...'ACGT'].find((base) => base !== place.ref[0] && base !== place.alt[0]);
    const variant = `${place.chrom}-${place.pos}-${place.ref[0]}-${other}`;
    expect((await api.cascade.ask({ id, variant })).results).toMatchObject([
      { state: 'not_assessable', read_depth: null, problem: { en: expect.stringMatching(removed) } },
    ]);
  });
});
