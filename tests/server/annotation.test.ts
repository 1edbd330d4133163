import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { variantKey } from '../../src/core/variants/variant.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { varya } from '../support/cli.js';
import { scratchFile } from '../support/files.js';
import { analyse, attach, demo, demoSample, testServer } from '../support/server.js';

describe('annotation through the server', { timeout: 120_000 }, async () => {
  const server = await testServer();
  const { api } = server.owner;
  const { fasta, genes, clinvar, bed, samples } = await demo();
  await addReference(server.home, 'synthetic', {
    fasta,
    sources: [
      { kind: 'genes', path: genes },
      { kind: 'clinvar', path: clinvar },
    ],
  });
  const panel = await api.panels.create({
    name: 'Synthetic',
    slug: randomUUID(),
    BEDFile: await attach(server.owner, bed),
  });
  const project = await api.projects.create({
    name: 'Reannotated',
    panel: panel.id,
    reference: { reference: 'synthetic' },
  });
  const sample = await analyse(server.owner, await demoSample(server, project));
  const waiting = await demoSample(server, project, 1);
  const planted = samples[0].planted.find(({ significance }) => significance === 'Uncertain_significance');
  const key = variantKey(planted);
  const row = async () => (await api.variants.list({ sample_id: sample.id, id: key })).results[0];
  const release = (significance: string) =>
    scratchFile(
      'clinvar.vcf',
      readFileSync(clinvar, 'utf8')
        .replaceAll('Uncertain_significance', significance)
        .replace(/fileDate=.*/, `fileDate=${significance}`),
    );

  it('does nothing while no source has changed', async () => {
    expect(await api.annotation.reannotateSample({ id: sample.id })).toMatchObject({
      is_new: false,
      task: { id: sample.task.id },
    });
    await expect(api.annotation.reannotateSample({ id: waiting.id })).rejects.toMatchObject({ status: 409 });
  });

  it("brings in a new release and a site's own column, and keeps the calls and what people decided", async () => {
    await api.variants.decide({
      id: sample.id,
      variant_id: key,
      in_report: true,
      comment: 'Seen in the mother',
    });
    const own = scratchFile('own.bed', `${planted.chrom}\t${planted.pos - 1}\t${planted.pos}\t0.25\n`);
    const columns = [{ name: 'lab_share', type: 'decimal', field: '4' }];
    await addReference(server.home, 'synthetic', {
      sources: [
        { kind: 'clinvar', path: release('Pathogenic') },
        { kind: 'custom', path: own, columns },
      ],
    });

    const { results } = await api.annotation.reannotateProject({ id: project.id });
    expect(results).toMatchObject([{ sample_id: sample.id, is_new: true }]);
    await waitForTask(server.owner, results[0].task);
    expect(await api.samples.get({ id: sample.id })).toMatchObject({
      variants_count: sample.variants_count,
      result: { analysis_id: sample.result.analysis_id, sources: { clinvar: 'Pathogenic' } },
    });
    expect(await row()).toMatchObject({
      clinvar_CLNSIG: 'Pathogenic',
      lab_share: 0.25,
      in_report: true,
      comment: 'Seen in the mother',
    });
    const { body } = await api.variants.download({
      sample_id: sample.id,
      filter: 'lab_share > 0.1',
      columns: ['pos', 'lab_share'],
    });
    expect(await text(body)).toBe(`pos\tlab_share\n${planted.pos}\t0.25\n`);
    expect((await api.annotation.reannotateSample({ id: sample.id })).is_new).toBe(false);
  });

  it('takes another ClinVar file from the command line, and keeps the result when that file has gone', async () => {
    const path = release('Likely_benign');
    const reannotate = (...args: string[]) =>
      varya(['reannotate', '--project', project.name, ...args], { home: server.home });
    expect(await reannotate('--clinvar', path)).toMatchObject({ exitCode: 0 });
    expect((await row()).clinvar_CLNSIG).toBe('Likely_benign');

    rmSync(path);
    expect(await reannotate('--force')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(path) });
    expect((await api.annotation.reannotateProject({ id: project.id })).results).toMatchObject([
      { task: null, detail: expect.stringContaining(path) },
    ]);
    expect((await row()).clinvar_CLNSIG).toBe('Likely_benign');
  });

  it("resolves a name to its key, and keeps others' projects and the server's files out of reach", async () => {
    const { gene, cdna } = await row();
    const query = `${gene} ${cdna}`;
    const stranger = await server.user();
    expect(await api.annotation.resolve({ query, project_id: project.id })).toMatchObject({
      count: 1,
      results: [{ key, cdna }],
    });
    expect((await stranger.api.annotation.resolve({ query })).results[0].key).toBe(key);
    await expect(stranger.api.annotation.resolve({ query: 'a mutation' })).rejects.toMatchObject({
      status: 400,
    });
    await expect(stranger.api.annotation.resolve({ query, reference: fasta })).rejects.toMatchObject({
      status: 400,
    });
    await expect(stranger.api.annotation.resolve({ query, project_id: project.id })).rejects.toMatchObject({
      status: 404,
    });
    await expect(stranger.api.annotation.reannotateSample({ id: sample.id })).rejects.toMatchObject({
      status: 404,
    });
  });
});
