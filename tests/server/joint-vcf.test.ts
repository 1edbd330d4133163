import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { vcf } from '../support/annotation.js';
import { registerClinic, variantsOf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, testServer, upload } from '../support/server.js';

it("imports a joint VCF's samples side by side, and keeps none of its parts afterwards", async () => {
  const server = await testServer();
  const expert = await server.user('expert');
  await registerClinic(server);
  const project = await expert.api.projects.create({ name: 'Cohort' });
  const others = ' 0/0'.repeat(6);
  const records = [
    `chr1 28 . G T 99 PASS . GT 0/1 0/0${others}`,
    `chr1 30 . C A 99 PASS . GT ./. 1/1${others}`,
  ];
  const file = scratchFile('joint.vcf', vcf(records, { samples: 'A B C D E F G H' }));
  const file_id = await upload(expert, file, 'import');
  const keysOf = async (name) => {
    const sample = await expert.api.samples.create({
      project_id: project.id,
      name,
      imported: { file_id, column: name },
    });
    return Object.keys(await variantsOf(expert, await analyse(expert, sample)));
  };
  expect(await Promise.all(['A', 'B', 'C'].map(keysOf))).toEqual([['1:28:T'], ['1:30:A'], []]);
  const left = () =>
    readdirSync(join(server.services.config.home, 'tmp')).filter((name) => /joint/.test(name));
  await expect.poll(left).toEqual([]);
});
