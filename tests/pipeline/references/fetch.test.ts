import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { sourceVersions } from '../../../src/core/analysis/reference.js';
import { loadGenes } from '../../../src/genomics/genes/gene-model.js';
import { installPlan } from '../../../src/pipeline/references/fetch/install.js';
import { planFetch } from '../../../src/pipeline/references/fetch/plan.js';
import { listReferences, resolveReference } from '../../../src/pipeline/references/registry.js';
import { annotateKeys } from '../../support/annotation.js';
import { varya } from '../../support/cli.js';
import { scratch, scratchFile } from '../../support/files.js';
import { clinvarRelease, FAR, indexedVcf, SEQUENCE, startPublishers } from './publishers.js';

const FAR_KEY = `chr1-${FAR.pos}-${FAR.ref}-${FAR.alt}`;

async function fetchParts(home: string, { mirror }, request = {}) {
  const network = { mirror, retryDelayMs: 1 };
  return installPlan(home, await planFetch(home, { name: 'GRCh38', ...request }, network), network);
}
const flipped = (body: Buffer) =>
  Buffer.from(body).fill(body[body.length >> 1] ^ 1, body.length >> 1, (body.length >> 1) + 1);

describe('fetch', { timeout: 60_000 }, () => {
  it('says what it takes before it downloads, and then installs all that review needs', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const fetch = (...args: string[]) =>
      varya(['reference', 'fetch', 'GRCh38', '--mirror', publishers.mirror, ...args], { home });
    const unconfirmed = await fetch();
    expect(unconfirmed.stderr).toMatch(/To download: .* Disk: .* Memory: .*--yes/s);
    expect(unconfirmed.exitCode).toBe(2);
    expect(publishers.requests.filter(({ bytes }) => bytes > 1)).toEqual([]);

    const done = await fetch(
      '--yes',
      '--json',
      '--regions',
      scratchFile('panel.bed', '1\t10\t90\nMT\t0\t15\n'),
    );
    expect(JSON.parse(done.stdout).failed).toEqual([]);
    const reference = await resolveReference(home);
    expect(readdirSync(join(home, 'indexes', reference.fasta.sha256, 'minimap2'))).toEqual(['genome.mmi']);
    expect(sourceVersions(reference)).toMatchObject({
      genes: 'MANE 1.4 + RefSeq 110',
      constraint: '4.1.1',
      clinvar: '2025-01-01',
      hpo: '2025-03-02',
      disease_ontology: '2025-06-27',
      gnomad_exomes: '4.1',
      gnomad_cnv: '4.1',
      clinvar_sv: '2025-03-02',
      gene_validity: '2025-07-01',
      gencc: '2025-03-02',
      dosage: '06 Feb,2026',
      cytobands: '2025-03-02',
      repeats: '2025-03-02',
    });
    const [missense, mitochondrial, far] = await annotateKeys(
      reference,
      'chr1-20-C-T',
      'chrM-6-G-A',
      FAR_KEY,
    );
    expect(missense).toMatchObject({
      gene: 'ALPHA2',
      clinvar_CLNSIG: 'Benign',
      gnomad_g_max: 0.02,
      gnomad_e_af: 0.01,
      dbsnp: 'rs9',
      panel_class: 'Benign',
      inheritance: 'AD',
      pli: 1,
      civic_level: 'A',
      cancer_hotspot_same: 7,
      domain: 'Kinase',
      alphamissense: 0.9,
    });
    expect(missense.transcripts).toHaveLength(2);
    expect(mitochondrial).toMatchObject({ protein: 'p.Trp2=', gnomad_g_hom: 5 });
    expect(far).toMatchObject({ gnomad_g_max: null, not_loaded: expect.stringContaining('gnomad_genomes') });
  });

  it('takes a large source for a BED by ranges, with only the fields that it reads', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const regions = scratchFile('panel.bed', '1\t147000\t150010\n');
    await fetchParts(home, publishers, { only: ['gnomad_genomes'], regions });
    const sent = publishers.requests
      .filter(({ path }) => path.endsWith('.bgz'))
      .reduce((sum, { bytes }) => sum + bytes, 0);
    expect(sent).toBeLessThan(
      publishers.files.find(([pattern]) => pattern.test('chr1.vcf.bgz'))[1].length / 2,
    );

    const reference = await resolveReference(home);
    const records = gunzipSync(readFileSync(reference.sources[0].path))
      .toString()
      .match(/^chr1.*/gm);
    expect(records.map((line) => Number(line.split('\t')[1]))).toEqual(
      Array.from({ length: 33 }, (_, index) => 146_901 + index * 100),
    );
    expect(records[0]).toMatch(/\tAF=0.5$/);
    expect(await annotateKeys(reference, FAR_KEY, 'chr1-20-C-T')).toMatchObject([
      { gnomad_g_max: 0.5 },
      { not_loaded: expect.stringContaining('gnomad_genomes') },
    ]);
  });

  it('gives a small panel the full gnomAD, a large one its genomes, and an exome the brief copy', async () => {
    const publishers = await startPublishers();
    const planned = async (request, name = 'GRCh38') => {
      const plan = await planFetch(scratch(), { name, ...request }, publishers);
      return plan.parts.filter(({ published }) => published.cut).map(({ published }) => published.name);
    };
    const panels = (bases: number) => ({ panels: [scratchFile('panel.bed', `1\t1000\t${bases}\n`)] });
    expect(await planned(panels(900_000), 'hg19')).toEqual(['gnomad_genomes', 'gnomad_exomes']);
    expect(await planned(panels(3_000_000))).toEqual(['gnomad_genomes']);
    expect(await planned(panels(40_000_000))).toEqual(['gnomad_af']);
    expect(await planned({})).toEqual(['gnomad_af']);
    expect(await planned({ regions: 'panels' })).toEqual([]);
    expect(await planned({ ...panels(40_000_000), only: ['gnomad_exomes'] })).toEqual(['gnomad_exomes']);
  });

  it("adds a panel's regions to those that it has, without downloading those again", async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const add = (bed: string) =>
      fetchParts(home, publishers, { only: ['gnomad_genomes'], regions: scratchFile('panel.bed', bed) });
    await add('1\t10\t120000\n');
    const first = publishers.requests.splice(0).filter(({ path }) => path.endsWith('.bgz'));
    await add('1\t119000\t121000\n1\t150000\t150010\n');
    const bytesOf = (requests) => requests.reduce((sum, { bytes }) => sum + bytes, 0);
    expect(bytesOf(publishers.requests)).toBeLessThan(bytesOf(first) / 3);
    const { sources } = await resolveReference(home);
    const positions = gunzipSync(readFileSync(sources[0].path))
      .toString()
      .match(/(?<=^chr1\t)\d+/gm)
      .map(Number);
    const far = Array.from({ length: 1111 }, (_, index) => 10_001 + index * 100);
    expect(positions).toEqual([20, ...far, 149_901, 150_001, 150_101]);
    expect((await add('1\t500\t600\n')).installed).toEqual([]);
  });

  it('takes the brief copy for no evidence where it has no records, and a full record before its own', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const regions = scratchFile('exome.bed', '1\t10\t90\n1\t50000\t50200\n1\t150000\t150010\n');
    await fetchParts(home, publishers, { only: ['gnomad_af'], regions });
    const keys = [
      'chr1-20-C-T',
      'chr1-20-C-A',
      `chr1-50101-${SEQUENCE[50_100]}-${SEQUENCE[50_100]}T`,
      FAR_KEY,
    ];
    const [known, absent, silent, thin] = await annotateKeys(await resolveReference(home), ...keys);
    expect(known).toMatchObject({ gnomad_g_af: 0.003, gnomad_g_an: 10_000, gnomad_g_hom: null });
    expect(absent.not_loaded).not.toContain('gnomad_genomes');
    expect(silent.not_loaded).toContain('gnomad_genomes');
    // One allele of twenty proves no frequency of 5%.
    expect(thin.gnomad_g_faf).toBeLessThan(0.01);

    const header = ['##INFO=<ID=AN,Number=1,Type=Integer,Description="">'];
    const [full, index] = indexedVcf(['chr1 20 . C T . PASS AF=0.001;AN=9000;nhomalt=2'], header);
    publishers.files.unshift([/genomes.*bgz$/, full], [/genomes.*tbi$/, index]);
    await fetchParts(home, publishers, { only: ['gnomad_genomes'], regions });
    const reference = await resolveReference(home);
    for (const sources of [reference.sources, reference.sources.toReversed()])
      expect(await annotateKeys({ ...reference, sources }, keys[0])).toMatchObject([
        { gnomad_g_af: 0.001, gnomad_g_hom: 2 },
      ]);
  });

  it('installs GRCh37 from its own files, with the chain that leads to it', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const regions = scratchFile('panel.bed', '1\t10\t90\nMT\t0\t15\n');
    expect((await fetchParts(home, publishers, { name: 'hg19', regions })).failed).toEqual([]);
    const placed = publishers.requests.filter(({ path }) => /GRCh38|hg38|4\.1\//.test(path));
    expect(new Set(placed.map(({ path }) => basename(path)))).toEqual(
      new Set(['GRCh38_to_GRCh37.chain.gz', 'MANE.GRCh38.v1.4.refseq_genomic.gff.gz']),
    );
    const reference = await resolveReference(home, { reference: 'GRCh37' });
    expect(sourceVersions(reference)).toMatchObject({
      genes: 'RefSeq 105.20220307 + MANE 1.4',
      gnomad_exomes: '2.1.1',
      gnomad_sv: '2.1',
    });
    const { genes } = await loadGenes(reference);
    expect(genes[0].transcripts[0]).toMatchObject({ id: 'NM_1.0', rank: 'mane_select' });
    expect(await annotateKeys(reference, 'chr1-20-C-T', 'chrM-6-G-A')).toMatchObject([
      { clinvar_CLNSIG: 'Benign', gnomad_e_af: 0.01, alphamissense: 0.9 },
      { gnomad_g_hom: 5 },
    ]);
  });

  it('goes on after dropped connections and in a later run, without fetching a byte twice', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const ofGenome = () =>
      publishers.requests.filter(({ path, bytes }) => path.endsWith('fna.gz') && bytes > 1);
    publishers.fault = () => (ofGenome().length < 8 ? { cutTo: 3000 } : { status: 503 });
    await expect(fetchParts(home, publishers, { only: ['genome'] })).rejects.toMatchObject({
      key: 'references:fetch.unreachable',
    });
    expect(await listReferences(home)).toEqual([]);

    publishers.fault = () => undefined;
    expect((await fetchParts(home, publishers, { only: ['genome'] })).installed).toEqual(['genome']);
    expect(ofGenome().at(-1).range).toBe('bytes=24000-');
    expect(ofGenome().reduce((sum, { bytes }) => sum + bytes, 0)).toBe(publishers.files[0][1].length);
  });

  it('never uses a damaged download, and installs the rest', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    publishers.fault = (path, body) =>
      /clinvar.vcf.gz$|hgnc_complete|bgz$/.test(path) ? { body: flipped(body) } : undefined;
    const request = {
      only: ['genes', 'hgnc', 'clinvar', 'gnomad_exomes', 'domains'],
      regions: scratchFile('panel.bed', '1\t100000\t110000\n'),
    };
    const { installed, failed } = await fetchParts(home, publishers, request);
    expect(installed).toEqual(['genome', 'genes', 'domains']);
    expect(failed.map(({ part, failure }) => `${part} ${failure.key}`)).toEqual([
      'clinvar references:fetch.checksum',
      'hgnc references:fetch.checksum',
      'gnomad_exomes references:fetch.damaged',
    ]);
    expect(Object.keys(sourceVersions(await resolveReference(home)))).toEqual(['domains', 'genes']);

    publishers.fault = () => undefined;
    expect((await fetchParts(home, publishers, request)).installed).toEqual([
      'clinvar',
      'hgnc',
      'gnomad_exomes',
    ]);
  });

  it('updates only what has a new release, and keeps the old one if that fails', async () => {
    const [home, publishers] = [scratch(), await startPublishers()];
    const update = () => fetchParts(home, publishers, { isUpdate: true });
    const significance = async () =>
      (await annotateKeys(await resolveReference(home), 'chr1-20-C-T'))[0].clinvar_CLNSIG;
    await fetchParts(home, publishers, { only: ['clinvar', 'hpo'] });
    expect((await update()).installed).toEqual([]);

    const [data, index] = clinvarRelease('2025-02-02', 'Pathogenic');
    publishers.files.unshift([/clinvar.vcf.gz$/, data], [/clinvar.vcf.gz.tbi$/, index]);
    publishers.fault = () => ({ status: 404 });
    expect((await update()).failed).toHaveLength(1);
    expect(await significance()).toBe('Benign');
    publishers.fault = () => undefined;
    expect((await update()).installed).toEqual(['clinvar']);
    expect(await significance()).toBe('Pathogenic');
  });
});
