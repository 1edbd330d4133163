import { hash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { scratch } from '../../support/files.js';
import { bytesOf } from '../../support/reports.js';
import { analyse, demo, registerDemo, testServer, upload } from '../../support/server.js';

let server, api, fasta, original, id, place, before;

const sequenceDigest = async () => hash('sha256', await bytesOf(api.browser.sequence({ id })));

const views = () =>
  Promise.all([
    api.pileup.get({ id, ...place }),
    sequenceDigest(),
    bytesOf(api.browser.genes({ id, chrom: place.chrom })).then(String),
  ]);

const replaceGenome = () =>
  writeFileSync(
    fasta,
    original.replace(/^[^>].*/gm, (line) => line.replaceAll('A', 'C')),
  );

beforeAll(async () => {
  server = await testServer();
  ({ api } = server.owner);
  const { genes, samples, ...files } = await demo();
  original = readFileSync(files.fasta, 'utf8');
  fasta = join(scratch(), 'own.fa');
  writeFileSync(fasta, original);
  const panel = await registerDemo(server);
  const reference = { reference: fasta, genes };
  const project = await api.projects.create({ name: 'Ward', panel: panel.id, reference });
  const file_ids = [];
  for (const path of samples[0].fastq) file_ids.push(await upload(server.owner, path));
  ({ id } = await analyse(
    server.owner,
    await api.samples.create({ project_id: project.id, name: 'S', file_ids }),
  ));
  const [{ chrom, pos, ref, alt }] = (await api.variants.list({ sample_id: id })).results;
  place = { chrom, pos, ref, alt };
  before = await views();
});

it('shows reads on the genome that they were aligned to, once its FASTA is replaced or lost', async () => {
  replaceGenome();
  expect(await views()).toEqual(before);
  rmSync(fasta);
  expect(await views()).toEqual(before);
});

it('refuses the new bases where no copy of the old ones is kept', async () => {
  await server.services.db.updateTable('analyses').set({ cram_genome: null }).execute();
  replaceGenome();
  await expect(api.browser.sequence({ id })).rejects.toThrow(/own\.fa now holds another genome/);
  writeFileSync(fasta, original);
  expect(await sequenceDigest()).toBe(before[1]);
});
