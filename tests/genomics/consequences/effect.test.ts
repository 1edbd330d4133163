import { describe, expect, it } from 'vitest';
import { drawGene, INTRON } from './support.js';

//                       Met Ala Lys Trp Asp Tyr Glu            Leu Pro Gly His Tyr Ter
const GENE = `GGCACCA [ATG GCT AAA TGG GAC TAC GAG ${INTRON} CTG CCA GGA CAT TAC TAA] AGCGTCGCATGACCTAGG`;

describe.each([1, -1] as const)('on strand %d', (strand) => {
  const gene = drawGene(GENE, strand);

  it.each([
    ['c.5C>T', 'c.5C>T', 'p.Ala2Val', 'missense_variant'],
    ['c.6T>C', 'c.6T>C', 'p.Ala2=', 'synonymous_variant'],
    ['c.7A>T', 'c.7A>T', 'p.Lys3Ter', 'stop_gained'],
    ['c.3_4insGCT', 'c.4_6dup', 'p.Ala2dup', 'inframe_insertion'],
    ['c.6_7insCCC', 'c.6_7insCCC', 'p.Ala2_Lys3insPro', 'inframe_insertion'],
    ['c.6_7insCCCTAG', 'c.6_7insCCCTAG', 'p.Ala2_Lys3insProTer', 'stop_gained&inframe_insertion'],
    ['c.7_9del', 'c.7_9del', 'p.Lys3del', 'inframe_deletion'],
    ['c.8_10del', 'c.8_10del', 'p.Lys3_Trp4delinsArg', 'inframe_deletion'],
    ['c.7del', 'c.9del', 'p.Lys3AsnfsTer?', 'frameshift_variant'],
    ['c.16dup', 'c.16dup', 'p.Tyr6LeufsTer14', 'frameshift_variant'],
    ['c.17dup', 'c.17dup', 'p.Tyr6Ter', 'stop_gained&frameshift_variant'],
    ['c.4_6delinsAGC', 'c.4_6inv', 'p.Ala2Ser', 'missense_variant'],
    ['c.5_6delinsAACCC', 'c.5_6delinsAACCC', 'p.Ala2delinsGluPro', 'protein_altering_variant'],
    ['c.2T>C', 'c.2T>C', 'p.Met1?', 'start_lost'],
    ['c.-1del', 'c.1del', 'p.Met1=', 'start_retained_variant'],
    ['c.-3_5delinsTCAATGGA', 'c.-3_5delinsTCAATGGA', 'p.Ala2Asp', 'missense_variant&5_prime_UTR_variant'],
    ['c.37T>C', 'c.37T>C', 'p.Ter13GlnextTer4', 'stop_lost'],
    ['c.38A>G', 'c.38A>G', 'p.Ter13=', 'stop_retained_variant'],
    ['c.38_*1del', 'c.38_*1del', 'p.Ter13CysextTer3', 'stop_lost&3_prime_UTR_variant'],
    ['c.39_*1del', 'c.39_*1del', 'p.Ter13=', 'stop_retained_variant&3_prime_UTR_variant'],
    ['c.34_36dup', 'c.36_38dup', 'p.Tyr12dup', 'inframe_insertion'],
    ['c.-4A>G', 'c.-4A>G', null, '5_prime_UTR_variant'],
    ['c.*2G>A', 'c.*2G>A', null, '3_prime_UTR_variant'],
    ['c.-9G>T', 'c.-9G>T', null, 'upstream_gene_variant'],
    ['c.21G>A', 'c.21G>A', 'p.Glu7=', 'splice_region_variant&synonymous_variant'],
    ['c.21+1G>A', 'c.21+1G>A', 'p.?', 'splice_donor_variant'],
    ['c.21dup', 'c.21+1dup', 'p.?', 'splice_donor_variant'],
    ['c.21+5G>A', 'c.21+5G>A', null, 'splice_donor_5th_base_variant&intron_variant'],
    ['c.22-2A>G', 'c.22-2A>G', 'p.?', 'splice_acceptor_variant'],
    ['c.22-10T>A', 'c.22-10T>A', null, 'splice_polypyrimidine_tract_variant&intron_variant'],
    [
      'c.20_21+2del',
      'c.21_21+3del',
      'p.?',
      'splice_donor_variant&splice_donor_region_variant&coding_sequence_variant&intron_variant',
    ],
    ['c.-9_*20del', 'c.-9_*20del', 'p.0?', 'transcript_ablation'],
  ])('%s is %s, %s, %s', (change, cdna, protein, func) => {
    expect(gene.named(change)).toMatchObject({ cdna, protein, func });
  });

  it('numbers exons and introns along the transcript, and says where a change lies', () => {
    expect(gene.named('c.25C>A')).toMatchObject({
      exon: '2',
      intron: null,
      local: 'exon',
      impact: 'MODERATE',
    });
    expect(gene.named('c.21+12C>A')).toMatchObject({
      exon: null,
      intron: '1',
      local: 'intron',
      impact: 'MODIFIER',
    });
    expect(gene.named('c.10_30del')).toMatchObject({
      exon: '1-2',
      intron: '1',
      local: 'splice_site',
      impact: 'HIGH',
    });
  });

  it('names a non-coding transcript with n.', () => {
    const rna = drawGene(`GGCACCATGG ${INTRON} CTGCCAGG`, strand);
    expect(rna.named('n.3C>T')).toMatchObject({
      cdna: 'n.3C>T',
      protein: null,
      func: 'non_coding_transcript_exon_variant',
    });
    expect(rna.named('n.10+12C>T').func).toBe('intron_variant&non_coding_transcript_variant');
  });

  it('uses the mitochondrial code, and the stop that polyadenylation completes', () => {
    const mitochondrial = drawGene('[ATA TGG CGA AAA T]', strand, { chrom: 'MT' });
    expect(mitochondrial.named('c.6G>A').protein).toBe('p.Trp2=');
    expect(mitochondrial.named('c.7C>A').protein).toBe('p.Arg3Ter');
    expect(mitochondrial.named('c.3A>G').func).toBe('start_retained_variant');
    expect(mitochondrial.named('c.13T>C')).toMatchObject({ protein: 'p.Ter5GlnextTer?', warnings: null });
    expect(mitochondrial.predictor.predict(mitochondrial.find('G1 c.6G>A')[0]).hgvsG).toMatch(/^MT:m\.\d+/);
  });

  it('reads through selenocysteine, and gives no name past a stop that is not one', () => {
    const drawing = 'CC [ATG GCT TGA AAA CAT TAA] CC';
    expect(drawGene(drawing, strand, { hasSelenocysteine: true }).named('c.10A>G').protein).toBe('p.Lys4Glu');
    expect(drawGene(drawing, strand, { hasSelenocysteine: true }).named('c.9A>G').protein).toBe('p.Sec3Trp');
    expect(drawGene(drawing, strand).named('c.10A>G')).toMatchObject({
      protein: 'p.?',
      impact: 'UNKNOWN',
      warnings: 'transcript_differs',
    });
  });

  it('withholds the names that a difference between transcript and genome would make wrong', () => {
    const [coding, utr] = ['c.5C>T', 'c.*2G>A'].map((change) => gene.find(`G1 ${change}`)[0]);
    const names = (difference) =>
      [coding, utr].map((allele) => drawGene(GENE, strand, { difference }).effectOf(allele));
    const warnings = 'transcript_differs';
    expect(names('substitution')).toMatchObject([{ cdna: 'c.5C>T', warnings }, { cdna: 'c.*2G>A' }]);
    expect(names('utr_indel')).toMatchObject([{ protein: 'p.Ala2Val' }, { cdna: null, warnings }]);
    expect(names('indel')).toMatchObject([{ cdna: null, protein: 'p.?', warnings }, { cdna: null }]);
  });

  it('does not take the duplication of a whole exon for a change in an intron', () => {
    const three = drawGene(
      `CC [ATG GCT ${INTRON} AAA TGG GAC ${INTRON.replace('gactgac', 'ccccccc')} TAC TAA] CC`,
      strand,
    );
    expect(three.named('c.7-15_15+10dup')).toMatchObject({
      impact: 'HIGH',
      func: expect.stringContaining('feature_elongation'),
    });
  });

  it.each([
    ['<DEL>', 1, 140, 'transcript_ablation'],
    ['<DUP>', 1, 140, 'transcript_amplification'],
    ['<DEL>', 30, 90, 'feature_truncation'],
    ['<INV>', 30, 90, 'feature_truncation'],
  ])('%s from %d to %d is a %s', (alt, pos, end, term) => {
    const effect = gene.effectOf({ chrom: '1', pos, ref: 'N', alt, end });
    expect(effect).toMatchObject({ impact: 'HIGH', func: expect.stringContaining(term) });
  });
});
