import { expect, it } from 'vitest';
import { withFrequencies } from '../../../src/pipeline/qc/frequencies.js';
import { addReference } from '../../../src/pipeline/references/add.js';
import { resolveReference } from '../../../src/pipeline/references/registry.js';
import { scratch, scratchFile } from '../../support/files.js';

it("gives a site gnomAD's frequency of its own allele, and leaves the rest unknown", async () => {
  const home = scratch();
  const gnomad =
    '##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO\n1 2 . A C,G . PASS AC=1,80;AN=100;AF=0.01,0.8\n';
  await addReference(home, 'tiny', {
    fasta: scratchFile('genome.fa', '>chr1\nGATTACA\n'),
    sources: [{ kind: 'gnomad_genomes', path: scratchFile('gnomad.vcf', gnomad.replaceAll(' ', '\t')) }],
  });
  const sites = [2, 5].map((pos) => ({ chrom: 'chr1', pos, ref: 'A', alt: 'G', altReads: 9 }));
  expect(
    await withFrequencies(sites, await resolveReference(home, { reference: 'tiny' }), home),
  ).toMatchObject([{ altReads: 9, frequency: 0.8 }, { frequency: null }]);
});
