import { expect, it } from 'vitest';
import { addReference } from '../../src/pipeline/references/add.js';
import { scratchFile } from '../support/files.js';
import { demo, registerDemo, testServer } from '../support/server.js';

it('opens an HGMD record by its whole accession, and tells a missing record from a missing source', async () => {
  const server = await testServer();
  await registerDemo(server);
  const { fasta, genes, samples } = await demo();
  const [{ chrom, pos, ref, alt }] = samples[0].planted;
  const path = scratchFile(
    'synthetic-hgmd.vcf',
    '##fileformat=VCFv4.2\n##INFO=<ID=CLASS,Number=1,Type=String,Description="Class">\n' +
      '#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n' +
      `${chrom}\t${pos}\tCM000012\t${ref}\t${alt}\t.\t.\tCLASS=DM;PHEN="Synthetic;_mild"\n`,
  );
  const sources = [
    { kind: 'genes', path: genes },
    { kind: 'hgmd', path },
  ];
  await addReference(server.home, 'licensed', { fasta, sources });
  const get = (acc, reference = 'licensed') => server.owner.api.hgmd.get({ acc, reference });
  expect(await get('cm000012')).toMatchObject({ pos, fields: { CLASS: 'DM', PHEN: 'Synthetic;_mild' } });
  await expect(get('CM00001')).rejects.toThrow('HGMD record CM00001 was not found.');
  await expect(get('CM000012', 'synthetic')).rejects.toThrow('HGMD is not loaded');
});
