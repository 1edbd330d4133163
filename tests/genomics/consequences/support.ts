import { Predictor } from '../../../src/genomics/consequences/predictor.js';
import { GeneModel } from '../../../src/genomics/genes/gene-model.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { locate } from '../../../src/genomics/hgvs/locate.js';
import { parseQuery } from '../../../src/genomics/hgvs/parse.js';
import { normalise } from '../../../src/genomics/normalise.js';
import { reverseComplement } from '../../../src/genomics/sequence.js';

export const FLANK = 'GCTAGCTTGACCTGCATCGA';
export const INTRON = 'gtaagcatcgactgactagctctctttcccag';

/**
 * A gene from a drawing of its sense strand: exons in upper case, introns in lower, the CDS between brackets.
 * `edit` takes 0-based places in the drawing without its brackets, so one test serves both strands.
 */
export function drawGene(drawing: string, strand: 1 | -1, { chrom = '1', ...overrides } = {}) {
  const bare = drawing.replace(/[[\] ]/g, '');
  const sense = FLANK + bare.toUpperCase() + FLANK;
  const sequence = strand === 1 ? sense : reverseComplement(sense);
  const place = (start: number, end: number) =>
    strand === 1
      ? { start: FLANK.length + start, end: FLANK.length + end }
      : { start: sense.length - FLANK.length - end, end: sense.length - FLANK.length - start };
  const exons = [...bare.matchAll(/[A-Z]+/g)].map((found) =>
    place(found.index, found.index + found[0].length),
  );
  const tight = drawing.replaceAll(' ', '');
  const gene = {
    chrom,
    ...place(0, bare.length),
    symbol: 'G1',
    hgncId: null,
    ncbiId: null,
    ensemblId: null,
    previousSymbols: [],
    synonyms: [],
    transcripts: [],
  };
  gene.transcripts.push({
    chrom,
    ...place(0, bare.length),
    id: 'NM_1.1',
    twinId: null,
    proteinId: null,
    gene,
    strand,
    exons: exons.sort((a, b) => a.start - b.start),
    cds: tight.includes('[') ? place(tight.indexOf('['), tight.indexOf(']') - 1) : null,
    phase: 0,
    biotype: 'protein_coding',
    rank: 'mane_select',
    difference: null,
    hasSelenocysteine: false,
    ...overrides,
  });
  const landscape = {
    assembly: 'custom',
    genome: genomeOf({ [chrom]: sequence }),
    genes: new GeneModel([gene]),
  };
  const predictor = new Predictor(landscape.genome, landscape.genes, landscape);
  const find = (name: string) => locate(parseQuery(name), landscape).alleles;
  return {
    ...landscape,
    predictor,
    find,
    edit(start: number, end: number, inserted: string) {
      const span = place(start, end);
      const alt = strand === 1 ? inserted : reverseComplement(inserted);
      return normalise(
        { chrom, pos: span.start + 1, ref: sequence.slice(span.start, span.end), alt },
        landscape.genome,
      );
    },
    effectOf: (allele) => predictor.predict(allele).effects[0].columns,
    /** The columns for a change written on the transcript, in any valid spelling. */
    named: (change: string) => predictor.predict(find(`G1 ${change}`)[0]).effects[0].columns,
  };
}
