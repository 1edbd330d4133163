import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';
import { scratch, scratchFile } from './files.js';

/** Lines with spaces between their columns, as a tab-separated file. A `~` stands for a space. */
export const tabbed = (...lines: string[]) =>
  lines.map((line) => `${line.replace(/ +/g, '\t').replaceAll('~', ' ')}\n`).join('');

export const vcf = (records: string[], { header = [] as string[], samples = '' } = {}) =>
  ['##fileformat=VCFv4.2', ...header, ''].join('\n') +
  tabbed(`#CHROM POS ID REF ALT QUAL FILTER INFO${samples && ` FORMAT ${samples}`}`, ...records);

/**
 * ALPHA lies on chr1 at 11-90. Its CDS is 16-34 and 66-82:
 * ATG GCT AAA TGG GAC TAC G|AG CTG CCA GGA CAT TAA. CACACA at 92-97 is a repeat.
 */
export const CHR1 =
  'GCTAGCTTGA' +
  'GCACC' +
  'ATGGCTAAATGGGACTACG' +
  'GTAAGCATCGACTGACTAGCTCTCTTTCCAG' +
  'AGCTGCCAGGACATTAA' +
  'AGCGTCGC' +
  'GCACACATGGTTGACCTGCA';
export const FASTA = `>chr1\n${CHR1}\n>chr2\nACGTTGCAAC\n`;
export const GFF = tabbed(
  'chr1 test gene 11 90 . + . ID=g1;Name=ALPHA;Dbxref=GeneID:11,HGNC:HGNC:1',
  'chr1 test mRNA 11 90 . + . ID=t1;Parent=g1;transcript_id=NM_1.2;tag=MANE~Select;Dbxref=Ensembl:ENST1.3',
  'chr1 test exon 11 34 . + . Parent=t1',
  'chr1 test exon 66 90 . + . Parent=t1',
  'chr1 test CDS 16 34 . + 0 Parent=t1',
  'chr1 test CDS 66 82 . + 2 Parent=t1',
  'chr1 test lnc_RNA 11 90 . + . ID=t2;Parent=g1;transcript_id=NR_2.1',
  'chr1 test exon 11 90 . + . Parent=t2',
);

/** The tiny reference above, with sources given by their text. */
export async function tinyReference(
  sources: { kind: string; text: string; [option: string]: unknown }[] = [],
  home = scratch(),
) {
  const given = [{ kind: 'genes', text: GFF }, ...sources].map(({ text, ...rest }) => ({
    ...rest,
    path: scratchFile('source', text),
  }));
  return assembleReference(home, 'tiny', { fasta: scratchFile('tiny.fa', FASTA) }, given);
}

/** The rows for alleles written as `chr1-20-C-T`. */
export async function annotateKeys(reference, ...keys: string[]) {
  const annotator = await Annotator.open(reference);
  const alleles = keys
    .map((key) => key.split('-'))
    .map(([chrom, pos, ref, alt]) => ({ chrom, pos: Number(pos), ref, alt }));
  const rows = (await annotator.annotate(alleles)).map(({ row }) => row);
  await annotator.close();
  return rows;
}
