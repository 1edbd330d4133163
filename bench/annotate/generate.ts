import { appendFileSync, closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from '../../src/genomics/genes/transcript.js';
import { reverseComplement } from '../../src/genomics/sequence.js';
import { Random } from '../../src/genomics/synthetic/random.js';

export const GENES = 20_000;
const CONTIGS = 20;
export const CONTIG_BASES = 60_000_000;
export const GENOME_BASES = CONTIGS * CONTIG_BASES;
const SLOT_BASES = GENOME_BASES / GENES;
const LINE_BASES = 60;
const STOPS = ['TAA', 'TAG', 'TGA'];

/** Each is a file `<name>.vcf`. Panels and ClinVar lie mostly in exons; a genome's calls lie anywhere. */
export const CALL_SETS = {
  panel: { variants: 500, exonShare: 0.7, genes: 100 },
  million: { variants: 1_000_000, exonShare: 0, genes: GENES },
  genome: { variants: 5_000_000, exonShare: 0, genes: GENES },
  clinvar: { variants: 3_000_000, exonShare: 0.8, genes: GENES },
};
type CallSet = (typeof CALL_SETS)[keyof typeof CALL_SETS];

function randomContig(random: Random): Buffer {
  const bases = Buffer.allocUnsafe(CONTIG_BASES);
  const letters = Buffer.from('ACGT');
  for (let at = 0, bits = 0; at < CONTIG_BASES; at++, bits >>>= 2) {
    if (at % 16 === 0) bits = random.fraction() * 2 ** 32;
    bases[at] = letters[bits & 3]!;
  }
  // Runs of one base, in which indels have to be shifted.
  for (let at = 0; at < CONTIG_BASES - 30; at += random.integer(30, 600))
    bases.fill(bases[at]!, at, at + random.integer(5, 18));
  return bases;
}

/** As in MANE: about 10 exons of 150 bases, introns of a skewed length, and a long 3′ UTR. */
function plantGene(contig: Buffer, random: Random, chrom: string, number: number, slot: number) {
  const strand = random.pick('+-');
  const lengths = Array.from({ length: random.integer(2, 18) }, () => random.integer(60, 240));
  lengths[0]! -= lengths.reduce((sum, length) => sum + length) % 3;
  const codons = Array.from({ length: lengths.reduce((sum, length) => sum + length) / 3 - 2 }, () =>
    random.bases(3),
  );
  let coding = `ATG${codons.map((codon) => (STOPS.includes(codon) ? 'GAA' : codon)).join('')}${random.pick(STOPS)}`;
  const place = (from: number, to: number): Span =>
    strand === '+'
      ? { start: slot + from, end: slot + to }
      : { start: slot + SLOT_BASES - to, end: slot + SLOT_BASES - from };

  const id = String(number).padStart(11, '0');
  const line = (type: string, { start, end }: Span, phase: string, attributes: string) =>
    `${[chrom, 'synthetic', type, start + 1, end, '.', strand, phase, attributes].join('\t')}\n`;
  const parts: string[] = [];
  const exons: Span[] = [];
  const first = random.integer(1000, 4000);
  let [at, done, last] = [first + 200, 0, 0];
  lengths.forEach((length, index) => {
    const isLast = index === lengths.length - 1;
    const sense = `AG${coding.slice(0, length)}GT`;
    contig.write(
      strand === '+' ? sense : reverseComplement(sense),
      place(at - 2, at + length + 2).start,
      'latin1',
    );
    last = at + length + (isLast ? 1500 : 0);
    const parent = `Parent=transcript:ENST${id}`;
    if (index === 0) parts.push(line('five_prime_UTR', place(first, at), '.', parent));
    parts.push(line('exon', place(index === 0 ? first : at, last), '.', parent));
    parts.push(
      line('CDS', place(at, at + length), String((3 - (done % 3)) % 3), `ID=CDS:ENSP${id};${parent}`),
    );
    if (isLast) parts.push(line('three_prime_UTR', place(at + length, last), '.', parent));
    exons.push(place(at, at + length));
    [coding, done] = [coding.slice(length), done + length];
    at += length + 80 + Math.floor((random.fraction() ** 2 * 48_000) / Math.max(lengths.length, 6));
  });
  const span = place(first, last);
  const gff =
    line('gene', span, '.', `ID=gene:ENSG${id};Name=SYN${number};biotype=protein_coding;gene_id=ENSG${id}`) +
    line(
      'mRNA',
      span,
      '.',
      `ID=transcript:ENST${id};Parent=gene:ENSG${id};biotype=protein_coding;tag=MANE_Select;transcript_id=ENST${id}`,
    ) +
    parts.join('');
  return { gff, exons };
}

/** 85% substitutions, and insertions and deletions of 1 to 6 bases. */
function records(
  contig: Buffer,
  random: Random,
  chrom: string,
  genes: Span[][],
  set: CallSet,
  fields: string,
): string {
  const chosen = genes.slice(0, set.genes / CONTIGS);
  const positions = Uint32Array.from({ length: set.variants / CONTIGS }, () => {
    const { start, end } = random.pick(random.pick(chosen));
    if (random.chance(set.exonShare)) return random.integer(start + 1, end);
    return set.exonShare > 0
      ? random.integer(start - 100, end + 100)
      : random.integer(100, CONTIG_BASES - 100);
  }).sort();
  return Array.from(positions, (pos) => {
    const kind = random.fraction();
    const ref = contig.toString('latin1', pos - 1, pos + (kind < 0.075 ? random.integer(1, 6) : 0));
    const alt =
      kind < 0.075 ? ref[0] : kind < 0.15 ? ref + random.bases(random.integer(1, 6)) : random.otherBase(ref);
    return `${chrom}\t${pos}\t.\t${ref}\t${alt}\t${fields}\n`;
  }).join('');
}

/** Writes `genome.fa`, `genes.gff3` in Ensembl's dialect, which all three programs read, and the call sets. */
export function generate(folder: string): void {
  const random = new Random(20_000);
  const names = Array.from({ length: CONTIGS }, (_, index) => `syn${index + 1}`);
  const header = [
    '##fileformat=VCFv4.2',
    ...names.map((name) => `##contig=<ID=${name},length=${CONTIG_BASES}>`),
  ].join('\n');
  const formats = ['GT,Number=1,Type=String', 'AD,Number=R,Type=Integer', 'DP,Number=1,Type=Integer'];
  const columns = '#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO';
  const ofSample = `${formats.map((format) => `##FORMAT=<ID=${format},Description="">\n`).join('')}${columns}\tFORMAT\tSYNTHETIC`;
  for (const name of Object.keys(CALL_SETS))
    writeFileSync(join(folder, `${name}.vcf`), `${header}\n${name === 'clinvar' ? columns : ofSample}\n`);
  writeFileSync(join(folder, 'genes.gff3'), '##gff-version 3\n');

  const fasta = openSync(join(folder, 'genome.fa'), 'w');
  names.forEach((chrom, index) => {
    const contig = randomContig(random);
    const genes = Array.from({ length: GENES / CONTIGS }, (_, at) =>
      plantGene(contig, random, chrom, (index * GENES) / CONTIGS + at + 1, at * SLOT_BASES),
    );
    appendFileSync(join(folder, 'genes.gff3'), genes.map(({ gff }) => gff).join(''));
    const text = Buffer.alloc((CONTIG_BASES / LINE_BASES) * (LINE_BASES + 1), '\n');
    for (let at = 0; at < CONTIG_BASES; at += LINE_BASES)
      contig.copy(text, at + at / LINE_BASES, at, at + LINE_BASES);
    writeSync(fasta, `>${chrom}\n`);
    writeFileSync(fasta, text);
    for (const [name, set] of Object.entries(CALL_SETS)) {
      const fields =
        name === 'clinvar'
          ? '.\t.\tCLNDN=Synthetic_condition|not_provided;CLNREVSTAT=criteria_provided,_single_submitter;CLNSIG=Uncertain_significance'
          : '50\tPASS\t.\tGT:AD:DP\t0/1:15,15:30';
      appendFileSync(
        join(folder, `${name}.vcf`),
        records(
          contig,
          random,
          chrom,
          genes.map(({ exons }) => exons),
          set,
          fields,
        ),
      );
    }
  });
  closeSync(fasta);
}
