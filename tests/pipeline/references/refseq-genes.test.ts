import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadGenes } from '../../../src/genomics/genes/gene-model.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { planCoverage } from '../../../src/genomics/quality/coverage-plan.js';
import { writeGenesBeyondMane } from '../../../src/pipeline/references/fetch/refseq-genes.js';
import { tabbed } from '../../support/annotation.js';
import { scratch, scratchFile } from '../../support/files.js';

const gene = (contig: string, name: string, id: number, transcript: string) => [
  `${contig} r gene 11 90 . + . ID=gene-${name};Name=${name};Dbxref=GeneID:${id}`,
  `${contig} r mRNA 11 90 . + . ID=rna-${transcript};Parent=gene-${name};Dbxref=GeneID:${id};transcript_id=${transcript}`,
  `${contig} r exon 11 90 . + . Parent=rna-${transcript};Dbxref=GeneID:${id};transcript_id=${transcript}`,
  `${contig} r CDS 21 80 . + 0 Parent=rna-${transcript};Dbxref=GeneID:${id}`,
];

it('places on its chromosome a gene that MANE has only on a patch, and repeats no other', async () => {
  const mane = scratchFile(
    'mane.gff',
    tabbed(
      ...gene('chr1', 'ALPHA', 853, 'NM_1.1'),
      ...gene('chr22_KQ759762v2_fix', 'SHANK3', 85358, 'NM_2.2'),
    ),
  );
  const refseq = scratchFile(
    'refseq.gff',
    tabbed(
      ...gene('NC_000001.11', 'ALPHA', 853, 'NM_9.1'),
      ...gene('NC_000022.11', 'SHANK3', 85358, 'NM_2.1'),
      'NC_000022.11 r cDNA_match 11 90 . + . ID=a;Target=NM_2.1~1~82~+;Gap=M40~I2~M40',
      ...gene('NW_015148969.2', 'SHANK3', 85358, 'NM_2.1'),
      ...gene('NC_012920.1', 'ND1', 4535, 'ND1'),
    ),
  );
  const added = join(scratch(), 'added.gff3');
  await writeGenesBeyondMane(mane, refseq, added);
  const model = await loadGenes({ sources: [mane, added].map((path) => ({ kind: 'genes', path })) });
  const transcriptsOn = (chrom: string) =>
    model.genesAt(chrom, 30, 31).flatMap(({ transcripts }) => transcripts);
  expect(transcriptsOn('chr22')).toMatchObject([{ id: 'NM_2.1', difference: 'indel' }]);
  expect(transcriptsOn('chr1')).toMatchObject([{ id: 'NM_1.1' }]);
  expect(model.genes).toHaveLength(4);

  const genome = genomeOf({ chr22: 'A'.repeat(100), chr22_KQ759762v2_fix: 'A'.repeat(100) });
  const plan = planCoverage(model, genome, [], { genes: ['SHANK3'], transcripts: [] });
  expect(plan.transcripts).toMatchObject([{ chrom: 'chr22' }]);
});
