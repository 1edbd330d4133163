// A gene with enough exons for every branch of the PVS1 tree.
import { locate } from '../../src/genomics/hgvs/locate.js';
import { parseQuery } from '../../src/genomics/hgvs/parse.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';
import { tabbed } from './annotation.js';
import { scratch, scratchFile } from './files.js';

/** Glutamates, with leucine and lysine pairs that are stops in the other two frames. Codon 64 ends in CA, and 65 starts with G. */
const CODONS = Array.from(
  { length: 160 },
  (_, at) => ({ 4: 'CTA', 5: 'AAA', 6: 'AAT', 7: 'AAA' })[at % 10] ?? 'GAA',
);
const CDS = Object.assign(CODONS, { 0: 'ATG', 63: 'GCA', 64: 'GAA', 159: 'TAA' }).join('');
/** In c. numbers. The second exon is in frame, the third and fifth are not, and the fourth starts with CAG. */
const EXON_ENDS = [90, 120, 190, 290, 390, 480];
const INTRON = `GTAAGT${'C'.repeat(50)}TTTCAG`;
const FLANK = 'CT'.repeat(10);

export function geneWithExons() {
  const exons = EXON_ENDS.map((end, at) => CDS.slice(EXON_ENDS[at - 1] ?? 0, end));
  const sequence = FLANK + exons.join(INTRON) + FLANK;
  const whole = `${FLANK.length + 1} ${sequence.length - FLANK.length} . +`;
  const parts = EXON_ENDS.flatMap((end, at) => {
    const before = EXON_ENDS[at - 1] ?? 0;
    const shift = FLANK.length + at * INTRON.length;
    const span = `${shift + before + 1} ${shift + end} . +`;
    return [`chr1 test exon ${span} . Parent=t`, `chr1 test CDS ${span} ${(3 - (before % 3)) % 3} Parent=t`];
  });
  const genes = tabbed(
    `chr1 test gene ${whole} . ID=g;Name=ALPHA`,
    `chr1 test mRNA ${whole} . ID=t;Parent=g;transcript_id=NM_1.1;tag=MANE~Select`,
    ...parts,
  );
  return assembleReference(scratch(), 'exons', { fasta: scratchFile('exons.fa', `>chr1\n${sequence}\n`) }, [
    { kind: 'genes', path: scratchFile('genes.gff3', genes) },
  ]);
}

export const resolveName = ({ genome, genes }, cdna: string) =>
  locate(parseQuery(`ALPHA:${cdna}`), { assembly: '', genome, genes }).alleles[0];
