// Faults that users have met in similar tools, where no test of a feature already has the case.
import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import readWorkbook from 'read-excel-file/node';
import { beforeAll, describe, expect, it } from 'vitest';
import { Uploader, waitForTask } from '../src/core/index.js';
import { fileSource } from '../src/core/node/index.js';
import { Random } from '../src/genomics/synthetic/random.js';
import { simulateReads } from '../src/genomics/synthetic/reads.js';
import { runProgram } from '../src/pipeline/programs/run.js';
import { drawGene, INTRON } from './genomics/consequences/support.js';
import { laboratory } from './pipeline/laboratory.js';
import { annotateKeys, CHR1, GFF, tabbed, vcf } from './support/annotation.js';
import { callsVcf, keyOf, registerClinic, sampleWith, variantsOf } from './support/clinic.js';
import { hurriedClock } from './support/clock.js';
import { scratch, scratchFile } from './support/files.js';
import { droppedConnection, tappedTransport } from './support/network.js';
import { analyse, testServer, upload } from './support/server.js';
import { assembleReference } from '../src/pipeline/references/registry.js';

let server, user, project;
beforeAll(async () => {
  server = await testServer();
  user = await server.user();
  // GAMMA overlaps ALPHA.
  const gamma = tabbed(
    'chr1 test gene 15 30 . - . ID=g3;Name=GAMMA',
    'chr1 test lnc_RNA 15 30 . - . ID=t3;Parent=g3;transcript_id=NR_3.1',
    'chr1 test exon 15 30 . - . Parent=t3',
  );
  await registerClinic(server, { genes: GFF + gamma }, `>chrY\n${'A'.repeat(3000)}\n`);
  project = await user.api.projects.create({ name: 'Faults' });
});

it("takes MGI's /1 and /2 as mates, and gives two samples of one lane their own read groups", async () => {
  const lab = laboratory({ chr1: new Random(2).bases(1200) }, [{ chrom: 'chr1', start: 400, end: 800 }]);
  const design = { targets: [{ chrom: 'chr1', start: 400, end: 800 }], insertSize: [220, 30] };
  const alignments = async (name, seed) => {
    const pairs = [
      ...simulateReads({ seed, genome: lab.genome, people: [{ variants: [] }], design, depth: 10 }),
    ];
    const named = (read, at, mate) => ({ ...read, name: `V350000001L2C001R001${1e6 + at}/${mate}` });
    const reads = lab.fastq(
      name,
      pairs.map(({ R1, R2 }, at) => ({ R1: named(R1, at, 1), R2: named(R2, at, 2) })),
    );
    const { result } = await lab.analyse({ reads: [reads], sample: { name } });
    return runProgram(['samtools', 'view', '-f', '0x2', result('reads.bam')]);
  };
  const [first, second] = [await alignments('A', 1), await alignments('B', 2)];
  expect(first).toMatch(/^V350000001L2C001R001\d{7}\t/);
  expect(/RG:Z:\S+/.exec(first)[0]).not.toBe(/RG:Z:\S+/.exec(second)[0]);
});

describe('an upload', () => {
  it(
    'resumes past its thousandth part, and is not finished until the server has completed it',
    { timeout: 900_000 },
    async () => {
      const small = await testServer({ env: { VARYA_PART_BYTES: '1', VARYA_STORAGE_URL: '' } });
      const bytes = randomBytes(1402);
      const file = await fileSource(scratchFile('a_R1.fq.gz', bytes));
      const attempt = (isLost) => {
        const transport = tappedTransport((request, send) =>
          isLost(request.url) ? droppedConnection() : send(request),
        );
        const client = small.client({ token: small.owner.token, transport, clock: hurriedClock() });
        const parts = () =>
          transport.requests.flatMap(({ url }) => /parts\/[\w-]+\/(\d+)/.exec(url)?.[1] ?? []);
        return { done: new Uploader(client).upload(file), parts };
      };
      await expect(attempt((url) => url.includes('/1402/')).done).rejects.toThrow('a_R1.fq.gz');
      const second = attempt((url) => url.includes('complete-multipart'));
      await expect(second.done).rejects.toMatchObject({ stage: 'finishing' });
      expect(second.parts().filter((part) => part < 1400)).toEqual([]);
      expect((await small.owner.api.files.list({ status: 'uploaded' })).count).toBe(0);
      const third = attempt(() => false);
      const { object_key } = await third.done;
      expect(third.parts()).toEqual([]);
      expect(await buffer(await small.services.storage.read(object_key))).toEqual(bytes);
    },
  );
});

it('finds a call on chrM in a source that says MT', async () => {
  const clinvar = scratchFile('clinvar.vcf', vcf(['MT 20 7 C T . . CLNSIG=Pathogenic']));
  const fasta = scratchFile('m.fa', `>chrM\n${CHR1}\n`);
  const reference = await assembleReference(scratch(), 'm', { fasta }, [{ kind: 'clinvar', path: clinvar }]);
  expect(await annotateKeys(reference, 'chrM-20-C-T')).toMatchObject([{ clinvar_CLNSIG: 'Pathogenic' }]);
});

describe.each([1, -1] as const)('on strand %d', (strand) => {
  const coding = 'ATG GCT AAA TGG GAC TAC GAG'.replaceAll(' ', '');
  const leader = 'GGCACCTTCGACTGCATCCA';
  const gene = drawGene(`${leader} [${coding} ${INTRON} CTG CCA TAA] AGCG`, strand);

  it('every spelling of a G inserted at an exon’s end has one consequence and one name', () => {
    const end = leader.length + coding.length;
    const effects = [end - 1, end, end + 1].map((at) => gene.effectOf(gene.edit(at, at, 'G')));
    expect(effects).toEqual(Array(3).fill(effects[0]));
    expect(effects[0]).toMatchObject({ cdna: 'c.21+1dup', func: 'splice_donor_variant' });
  });

  it('40 bases across the start codon that differ only at their ends do not lose it', () => {
    const alt = `T${(leader + coding).slice(1, 39)}C`;
    const { func, protein } = gene.effectOf(gene.edit(0, 40, alt));
    expect([func, protein]).toEqual([expect.not.stringContaining('start_lost'), 'p.Glu7Ala']);
  });
});

it.each([
  ['the affected father has both, and the mother one', 'het het het', 'het het ref', 'affected_carrier'],
  ['a parent is homozygous for one', 'het ref hom', 'het het ref', 'homozygous_parent'],
])('two variants stay a compound candidate, flagged, where %s', async (title, first, second, flag) => {
  const { id: project_id } = await user.api.projects.create({ name: title });
  const file_id = await upload(user, callsVcf({ '1:22:G': first, '1:25:C': second }, 'c f m'), 'import');
  const add = async (name, fields) =>
    analyse(
      user,
      await user.api.samples.create({ project_id, name, imported: { file_id, column: name }, ...fields }),
    );
  const [father, mother] = await Promise.all([
    add('f', { affected: flag === 'affected_carrier' }),
    add('m', { affected: false }),
  ]);
  const child = await add('c', { affected: true, father_id: father.id, mother_id: mother.id });
  const rows = await variantsOf(user, child, { filter: 'is compound_het' });
  expect(Object.keys(rows)).toEqual(['1:22:G', '1:25:C']);
  expect(rows['1:22:G'].family_flags).toContain(flag);
});

it('exports 2,500 filtered rows whole, one of them in two genes', async () => {
  const onY = Array.from({ length: 2600 }, (_, at) => [`Y:${at + 1}:G`, 'het']);
  const sample = await sampleWith(user, project, 'many', { '1:20:T': 'het', ...Object.fromEntries(onY) });
  const request = { filter: 'pos < 2500', columns: ['chrom', 'pos', 'genes'], sample_ids: [sample.id] };
  const { id, task } = await user.api.exports.create({ content: 'variants', format: 'xlsx', ...request });
  await waitForTask(user, task);
  const reply = await fetch((await user.api.exports.get({ id })).url, {
    headers: { authorization: `Bearer ${user.token}` },
  });
  const [, ...rows] = (await readWorkbook(Buffer.from(await reply.arrayBuffer())))[0].data;
  expect([rows.length, new Set(rows.map(String)).size]).toEqual([2500, 2500]);
  expect(rows[0].slice(2)).toEqual(['chr1', 20, 'ALPHA&GAMMA']);
});

it('shows a class and a comment in the table and on the worksheet after a reanalysis', async () => {
  const sample = await sampleWith(user, project, 'again', { '1:27:A': 'het' });
  const variant = { id: sample.id, variant_id: keyOf('1:27:A') };
  await user.api.classification.classify({
    ...variant,
    pathogen_class: 'CLASS5_PATHOGENIC',
    conclusion: 'Causal',
  });
  await user.api.variants.decide({ ...variant, comment: 'Seen by Sanger' });
  expect((await analyse(user, sample, { force: true })).result.uuid).not.toBe(sample.result.uuid);
  const decided = { xMD: 'CLASS5_PATHOGENIC', comment: 'Seen by Sanger' };
  expect((await variantsOf(user, sample))['1:27:A']).toMatchObject(decided);
  expect((await variantsOf(user, sample, { id: variant.variant_id }))['1:27:A']).toMatchObject(decided);
  expect((await user.api.classification.get(variant)).classified).toMatchObject({ conclusion: 'Causal' });
});
