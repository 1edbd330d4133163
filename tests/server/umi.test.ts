import { beforeAll, expect, it } from 'vitest';
import { runProgram } from '../../src/pipeline/programs/run.js';
import { scratch, scratchFile } from '../support/files.js';
import { fastqFile, payingUser } from '../support/runs.js';
import { registerDemo, startAnalysis, testServer, upload } from '../support/server.js';

let server, panel, user, project;
beforeAll(async () => {
  server = await testServer();
  panel = await registerDemo(server);
  user = await payingUser(server, panel);
  [project] = (await user.api.projects.list()).results;
});

const setStructure = (readStructure: string) =>
  server.owner.api.panels.edit({ id: panel.id, preprocessing: { readStructure } });

it.each([
  ['8M+T 8M+T', 'the panel takes the UMI from R2'],
  ['+T 8B9M', 'the panel takes the UMI from I1'],
  ['8M142T', 'the read r0 has 100 bases, but its structure, 8M142T, needs at least 150'],
])('reads that do not fit %s are refused in the quote, and before the charge', async (structure, cause) => {
  await setStructure(structure);
  const file_ids = [await upload(user, fastqFile('S_R1.fastq.gz', scratch()))];
  const sample = await user.api.samples.create({ project_id: project.id, name: structure, file_ids });
  const { items } = await user.api.billing.quote({ sample_ids: [sample.id] });
  expect(items).toMatchObject([{ price: 0, detail: expect.stringContaining(`S_R1.fastq.gz: ${cause}`) }]);
  await expect(startAnalysis(user, sample)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining(cause),
  });
  expect(await user.charges()).toEqual([]);
});

it('a BAM without UMIs is refused before the charge', async () => {
  await setStructure('8M+T');
  const path = scratchFile('plain.bam', '');
  const input = '@SQ\tSN:chr1\tLN:1000\nr\t0\tchr1\t1\t60\t4M\t*\t0\t0\tACGT\tFFFF\n';
  await runProgram(['samtools', 'view', '-b', '-o', path, '-'], { input });
  const file_id = await upload(user, path, 'import');
  const sample = await user.api.samples.create({
    project_id: project.id,
    name: 'plain',
    imported: { file_id },
  });
  await expect(startAnalysis(user, sample)).rejects.toThrow('have neither RX tags nor duplicate marks');
  expect(await user.charges()).toEqual([]);
});

it('a panel with a structure that cannot be read is refused', async () => {
  await expect(setStructure('12M16S')).rejects.toThrow('such as 12M16S+T');
});
