// Sources of large events, written out in their publishers' layouts.
import { Random } from '../../src/genomics/synthetic/random.js';
import { tabbed } from './annotation.js';

const SCORES = 'cytoBand Genomic~Location Haploinsufficiency~Score Triplosensitivity~Score';
const PREAMBLE =
  '#ClinGen Curation Results\n#06 Feb,2026\n#Genomic Locations are reported on GRCh38 (hg38)\n';

/** Each is `symbol id haploinsufficiency triplosensitivity`. */
export const dosageOfGenes = (...genes: string[]) =>
  PREAMBLE +
  tabbed(`#Gene~Symbol Gene~ID ${SCORES}`, ...genes.map((gene) => gene.replace(/^\S+ \S+/, '$& 1p36 tbd')));

/** Each is `name location haploinsufficiency triplosensitivity`. */
export const dosageOfRegions = (...regions: string[]) =>
  PREAMBLE +
  tabbed(
    `#ISCA~ID ISCA~Region~Name ${SCORES}`,
    ...regions.map((region) => region.replace(/^\S+/, 'ISCA-1 $& 1p36')),
  );

/** Each is `type significance chromosome start stop`. */
export const clinvarSummary = (...records: string[]) =>
  tabbed(
    '#AlleleID Type ClinicalSignificance Chromosome Start Stop Assembly ReviewStatus PhenotypeList VariationID',
    ...records.map(
      (record, at) => `1 ${record} GRCh38 criteria~provided,~single~submitter A~disease ${at + 1}`,
    ),
  );

export const EVENT_FASTA = `>chr3\n${new Random(3).bases(12_000)}\n`;

function gene(name: string, id: number, strand: string, exons: number[][], cds: number[]): string[] {
  const line = (type: string, [start, end]: number[], attributes: string) =>
    `chr3 test ${type} ${start} ${end} . ${strand} ${type === 'CDS' ? 0 : '.'} ${attributes}`;
  const span = [exons[0][0], exons.at(-1)[1]];
  return [
    line('gene', span, `ID=g${id};Name=${name};Dbxref=GeneID:${id}`),
    line('mRNA', span, `ID=t${id};Parent=g${id};transcript_id=NM_${id}.1;tag=MANE~Select`),
    ...exons.map((exon) => line('exon', exon, `Parent=t${id}`)),
    ...exons.map(([start, end]) =>
      line('CDS', [Math.max(start, cds[0]), Math.min(end, cds[1])], `Parent=t${id}`),
    ),
  ];
}

/** LONG's exons code for 60, 100, 90, 200 and 150 bases. BACK, on the minus strand, has 60, 100 and 80. */
export const EVENT_GFF = tabbed(
  ...gene(
    'LONG',
    31,
    '+',
    [
      [1001, 1100],
      [2001, 2100],
      [3001, 3090],
      [4001, 4200],
      [5001, 5200],
    ],
    [1041, 5150],
  ),
  ...gene(
    'BACK',
    32,
    '-',
    [
      [7001, 7100],
      [8001, 8100],
      [9001, 9100],
    ],
    [7021, 9060],
  ),
);
