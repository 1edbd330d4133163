// A synthetic reference of human size with 20,000 genes. Its repeats are those of chromosome 20, recoded in each stretch.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBed } from '../../src/genomics/formats/bed.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { formatGff3, plantGene, type SyntheticGene } from '../../src/genomics/synthetic/genes.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { chromosomeSequence } from './chromosome.js';

const CONTIGS = [...Array.from({ length: 22 }, (_, at) => `chr${at + 1}`), 'chrX', 'chrY'];
const CONTIG_BASES = 129_000_000;
const GENES = { count: 20_000, exons: 10, bases: 14_000 };
const LINE_BASES = 60;
const LETTERS = Buffer.from('ACGT');

/** Each base is shifted by a random function of the three before it, which keeps every repeat and is like no other recoding. */
function recode(ranks: Uint8Array, random: Random, into: Buffer): void {
  const shifts = Uint8Array.from({ length: 64 }, () => random.integer(0, 3));
  let before = 0;
  for (let at = 0; at < into.length; at++) {
    into[at] = LETTERS[(ranks[at]! + shifts[before]!) & 3]!;
    before = ((before << 2) | ranks[at]!) & 63;
  }
}

function plantInto(
  contig: Buffer,
  random: Random,
  symbol: string,
  chrom: string,
  start: number,
): SyntheticGene {
  const around = { [chrom]: contig.toString('latin1', start, start + GENES.bases) };
  const strand = random.chance(0.5) ? '+' : '-';
  const gene = plantGene(around, random, { symbol, chrom, start: 0, strand, exonCount: GENES.exons });
  contig.write(around[chrom]!, start, 'latin1');
  const moved = (span: Interval) => ({ chrom, start: start + span.start, end: start + span.end });
  return { ...gene, ...moved(gene), exons: gene.exons.map(moved), cds: gene.cds.map(moved) };
}

function inLines(contig: Buffer): Buffer {
  const lines = Buffer.alloc((contig.length / LINE_BASES) * (LINE_BASES + 1), '\n');
  for (let line = 0; line * LINE_BASES < contig.length; line++)
    contig.copy(lines, line * (LINE_BASES + 1), line * LINE_BASES, (line + 1) * LINE_BASES);
  return lines;
}

/** Writes ref.fa, genes.gff3 and targets.bed. Y has no genes. */
export function writeGenome(folder: string): SyntheticGene[] {
  const random = new Random(1);
  const real = Buffer.from(
    chromosomeSequence()
      .toUpperCase()
      .replace(/[^ACGT]/g, ''),
    'latin1',
  );
  const ranks = Uint8Array.from(real, (letter) => LETTERS.indexOf(letter));
  const genesPerContig = Math.ceil(GENES.count / (CONTIGS.length - 1));
  const spacing = Math.floor(CONTIG_BASES / (genesPerContig + 1));
  const genes: SyntheticGene[] = [];
  writeFileSync(join(folder, 'ref.fa'), '');
  for (const chrom of CONTIGS) {
    const contig = Buffer.alloc(CONTIG_BASES);
    for (let at = 0; at < CONTIG_BASES; at += ranks.length)
      recode(ranks, random, contig.subarray(at, at + ranks.length));
    for (let nth = 1; nth <= genesPerContig && genes.length < GENES.count; nth++)
      genes.push(plantInto(contig, random, `SYN${genes.length + 1}`, chrom, nth * spacing));
    appendFileSync(join(folder, 'ref.fa'), `>${chrom}\n`);
    appendFileSync(join(folder, 'ref.fa'), inLines(contig));
  }
  writeFileSync(join(folder, 'genes.gff3'), formatGff3(genes));
  const targets = genes.flatMap(({ cds }) => cds.toSorted((a, b) => a.start - b.start));
  writeFileSync(join(folder, 'targets.bed'), formatBed(targets));
  return genes;
}
