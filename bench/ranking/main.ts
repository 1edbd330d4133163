// `npm run bench:ranking`: where the server ranks the causal gene of solved cases, among 200 with the same kind of variant.
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { rememberedSha256 } from '../../src/core/node/checksum.js';
import { connectLocal } from '../../src/core/node/local-server.js';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import type { VaryaClient } from '../../src/core/sdk/client.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { readHpo } from '../../src/genomics/sources/tables/diseases.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { chanceWithin, readCases, ZYGOSITIES, type SolvedCase } from './cases.js';
import { GENOTYPES, writeGenome, writeSample } from './world.js';

const TARGETS = { first: 0.62, ten: 0.84 };

useLocaleFiles();
const { values: options } = parseArgs({
  options: {
    'no-hpoa': { type: 'boolean' },
    gradings: { type: 'boolean' },
    'no-absent': { type: 'boolean' },
  },
});
const data = resolve(process.env.VARYA_TEST_DATA ?? '../shared', 'data');
const hpoFile = (name: string) => join(data, 'hpo', name);
const genes = await readHpo([{ path: hpoFile('genes_to_phenotype.txt.gz'), name: 'HPO' }]);
const folder = await mkdtemp(join(tmpdir(), 'varya-bench-'));
const home = join(folder, 'home');

async function importSample(
  client: VaryaClient,
  project_id: number,
  zygosity: SolvedCase['zygosity'],
): Promise<number> {
  const path = await writeSample(folder, genes, zygosity);
  const file = await client.api.files.link({ path, sha256: await rememberedSha256(path, home) });
  const { id } = await client.api.samples.create({
    project_id,
    name: zygosity,
    imported: { file_id: file.id },
  });
  const { task } = await client.api.analyses.start({ id, idempotency_key: randomUUID() });
  const { error } = await waitForTask(client, task);
  if (error) throw new Error(error.detail);
  return id;
}

/** How many of all the other genes beat or tie the causal one. */
async function genesAhead(
  { api }: VaryaClient,
  id: number,
  { gene, observed, absent, zygosity }: SolvedCase,
): Promise<number> {
  await api.samples.update({
    id,
    phenotypes: observed,
    absent_phenotypes: options['no-absent'] ? [] : absent.filter((term) => !observed.includes(term)),
  });
  const asked = { sample_id: id, ordering: ['-rank_score'], page_size: 1 };
  const [own] = (await api.variants.list({ ...asked, filter: `gene = "${gene}"` })).results;
  const { count } = await api.variants.list({
    ...asked,
    filter: `rank_score >= ${own!.rank_score!.toFixed(12)}`,
  });
  return count / GENOTYPES[zygosity].length - 1;
}

const { fasta, gff } = await writeGenome(folder, genes);
await addReference(home, 'ranking', {
  fasta,
  sources: [
    { kind: 'genes', path: gff },
    { kind: 'hpo', path: hpoFile('genes_to_phenotype.txt.gz') },
    { kind: 'hpo_terms', path: hpoFile('hp.obo.gz') },
    ...(options.gradings
      ? [{ kind: 'gene_validity', path: join(data, 'acmg/clingen.gene-disease.csv.gz') } as const]
      : []),
    ...(options['no-hpoa'] ? [] : [{ kind: 'disease_names', path: hpoFile('phenotype.hpoa.gz') } as const]),
  ],
});
const { client, close } = await connectLocal(home, { language: 'en' });
try {
  const project = await client.api.projects.create({ name: 'Ranking' });
  const cases = await readCases(data);
  const ahead = new Map<SolvedCase, number>();
  for (const zygosity of ZYGOSITIES) {
    const id = await importSample(client, project.id, zygosity);
    for (const each of cases)
      if (each.zygosity === zygosity) ahead.set(each, await genesAhead(client, id, each));
  }
  const scoreOf = (some: SolvedCase[]) => {
    const within = (places: number) =>
      some.reduce((sum, each) => sum + chanceWithin(places, ahead.get(each)!, genes.length - 1), 0) /
      some.length;
    return { cases: some.length, first: Number(within(1).toFixed(3)), ten: Number(within(10).toFixed(3)) };
  };
  const heldOut = scoreOf(cases.filter(({ half }) => half === 'held out'));
  console.table({
    tuning: scoreOf(cases.filter(({ half }) => half === 'tuning')),
    'held out': heldOut,
    all: scoreOf(cases),
  });
  if (Object.keys(options).length === 0 && (heldOut.first < TARGETS.first || heldOut.ten < TARGETS.ten)) {
    console.error(`The held-out half is under ${TARGETS.first} first, or ${TARGETS.ten} in the first ten.`);
    process.exitCode = 1;
  }
} finally {
  await close();
  await rm(folder, { recursive: true, force: true });
}
