import type { Strand } from '../formats/bed.js';
import type { Interval } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import type { Sequences } from './genome.js';
import type { Random } from './random.js';

export interface GenePlan {
  symbol: string;
  chrom: string;
  /** 0-based: its leftmost base, on either strand. */
  start: number;
  strand: Strand;
  /** Two or more. A gene takes at most 1,200 bases for each. */
  exonCount: number;
}

export interface SyntheticGene extends Interval {
  symbol: string;
  transcript: string;
  strand: Strand;
  /** In the transcript's order, so from right to left on the minus strand. */
  exons: Interval[];
  /** The coding part of each exon, in the same order, with the stop codon. */
  cds: Interval[];
}

const STOP_CODONS = ['TAA', 'TAG', 'TGA'];
const UTR_BASES = 60;

function openReadingFrame(random: Random, codons: number): string {
  let frame = 'ATG';
  while (frame.length < 3 * (codons - 1)) {
    const codon = random.bases(3, 0.5);
    if (!STOP_CODONS.includes(codon)) frame += codon;
  }
  return frame + random.pick(STOP_CODONS);
}

/** Writes a working gene into the sequence: UTRs, an open reading frame and GT-AG introns, which keep their repeats. */
export function plantGene(sequences: Sequences, random: Random, plan: GenePlan): SyntheticGene {
  const { symbol, chrom, start, strand, exonCount } = plan;
  const contig = sequences[chrom]!;
  const lengths = Array.from({ length: exonCount }, () => random.integer(110, 220));
  const total = lengths.reduce((sum, length) => sum + length);
  lengths[0]! -= total % 3;
  let coding = openReadingFrame(random, Math.floor(total / 3));

  let sense = random.bases(UTR_BASES);
  const codingSpans = lengths.map((length, index): [number, number] => {
    if (index > 0) {
      const from = start + sense.length;
      sense += `GTAAGT${contig.slice(from, from + random.integer(500, 880))}TTTCTCTTCCAG`;
    }
    sense += coding.slice(0, length);
    coding = coding.slice(length);
    return [sense.length - length, sense.length];
  });
  sense += random.bases(UTR_BASES);

  const end = start + sense.length;
  sequences[chrom] =
    contig.slice(0, start) + (strand === '+' ? sense : reverseComplement(sense)) + contig.slice(end);
  const place = (from: number, to: number): Interval =>
    strand === '+'
      ? { chrom, start: start + from, end: start + to }
      : { chrom, start: end - to, end: end - from };
  return {
    symbol,
    transcript: `${symbol}_T1.1`,
    chrom,
    start,
    end,
    strand,
    exons: codingSpans.map(([from, to], index) =>
      place(index === 0 ? 0 : from, index === exonCount - 1 ? sense.length : to),
    ),
    cds: codingSpans.map(([from, to]) => place(from, to)),
  };
}

/** In the manner of RefSeq, with each transcript marked as its gene's main one. */
export function formatGff3(genes: readonly SyntheticGene[]): string {
  const lines = genes.flatMap((gene) => {
    const { symbol, transcript, strand } = gene;
    const row = (type: string, { chrom, start, end }: Interval, attributes: string, phase = '.') =>
      [chrom, 'synthetic', type, start + 1, end, '.', strand, phase, `${attributes};gene=${symbol}`].join(
        '\t',
      );
    let codingBases = 0;
    return [
      row('gene', gene, `ID=gene-${symbol};Name=${symbol};gene_biotype=protein_coding`),
      row(
        'mRNA',
        gene,
        `ID=rna-${transcript};Parent=gene-${symbol};tag=MANE Select;transcript_id=${transcript}`,
      ),
      ...gene.exons.map((exon, index) =>
        row('exon', exon, `ID=exon-${transcript}-${index + 1};Parent=rna-${transcript}`),
      ),
      ...gene.cds.map((part) => {
        const phase = (3 - (codingBases % 3)) % 3;
        codingBases += part.end - part.start;
        return row(
          'CDS',
          part,
          `ID=cds-${symbol};Parent=rna-${transcript};protein_id=${symbol}_P1.1`,
          String(phase),
        );
      }),
    ];
  });
  return `${['##gff-version 3', '# Synthetic genes: none of them exists.', ...lines].join('\n')}\n`;
}
