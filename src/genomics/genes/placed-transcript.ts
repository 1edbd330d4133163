import type { Genome } from '../genome.js';
import type { ReadBases } from '../hgvs/edit.js';
import {
  MITOCHONDRIAL_CODE,
  STANDARD_CODE,
  STOP,
  translateCodons,
  type GeneticCode,
} from '../hgvs/genetic-code.js';
import { firstAbove } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import type { Span, Transcript } from './transcript.js';

/** `offset` is the place of the exon's first base in the spliced transcript. */
export interface PlacedExon extends Span {
  offset: number;
}

/** What a coding transcript makes. Offsets are into `mrna`. */
export interface Translation {
  mrna: string;
  code: GeneticCode;
  /** The first whole codon. */
  frameStart: number;
  /** From that codon on, with the stop if the CDS has one. */
  protein: string;
  /** The number in the protein's name of `protein[0]`. */
  firstResidue: number;
  hasStart: boolean;
  hasStop: boolean;
  /** False if the genome has a stop inside the CDS, so that it cannot be what the protein is made from. */
  isOpen: boolean;
}

/** A few human genes start at CTG, GTG, ACG, ATT or TTG. */
const RARE_STARTS = /^(.TG|A.G|AT.)$/;
/** Several mitochondrial genes end in T or TA, which polyadenylation makes a stop. */
const POLY_A = 'AAA';

/**
 * A transcript on its own strand, so that nothing else need tell the strands apart. A *position* is as in
 * `Edit` and grows from 5′ to 3′; an *offset* is 0-based in the spliced transcript.
 */
export class PlacedTranscript {
  /** From 5′ to 3′. */
  readonly exons: PlacedExon[] = [];
  readonly start: number;
  readonly end: number;
  readonly length: number;
  /** As offsets. */
  readonly cds: Span | null;
  readonly read: ReadBases;
  private readonly exonEnds: number[];
  private translated: Translation | undefined;

  constructor(
    readonly transcript: Transcript,
    genome: Genome,
  ) {
    const { chrom, strand, cds } = transcript;
    const orient = ({ start, end }: Span) =>
      strand === 1 ? { start, end } : { start: -end, end: 0 - start };
    this.read = (start, end) =>
      strand === 1 ? genome.bases(chrom, start, end) : reverseComplement(genome.bases(chrom, -end, -start));
    let offset = 0;
    for (const exon of strand === 1 ? transcript.exons : transcript.exons.toReversed()) {
      const { start, end } = orient(exon);
      this.exons.push({ start, end, offset });
      offset += end - start;
    }
    this.length = offset;
    this.start = this.exons[0]!.start;
    this.end = this.exons.at(-1)!.end;
    this.exonEnds = this.exons.map(({ end }) => end);
    this.cds = cds && { start: this.offsetAt(orient(cds).start), end: this.offsetAt(orient(cds).end) };
  }

  /** The exon that holds a position, or the next one; the number of exons if there is none. */
  exonIndexAt(position: number): number {
    return firstAbove(this.exonEnds, position);
  }

  /** How many of the transcript's bases lie before a position. */
  offsetAt(position: number): number {
    const exon = this.exons[this.exonIndexAt(position)];
    return exon ? exon.offset + Math.max(0, position - exon.start) : this.length;
  }

  /** An offset outside the transcript counts on into the flanking genome. */
  positionAt(offset: number): number {
    const exon = this.exons.findLast((each) => each.offset <= offset) ?? this.exons[0]!;
    return exon.start + offset - exon.offset;
  }

  /** A position as HGVS writes it: `68`, `-19`, `*5`, `80+1`, `81-2`. */
  readonly label = (position: number): string => {
    const index = this.exonIndexAt(position);
    const previous = this.exons[index - 1];
    const exon = this.exons[index];
    if (!exon) return this.labelOffset(this.length + position - this.end);
    if (!previous || position >= exon.start) return this.labelOffset(exon.offset + position - exon.start);
    const pastDonor = position - previous.end + 1;
    const beforeAcceptor = exon.start - position;
    // The middle base of an intron belongs to its first half.
    return pastDonor <= beforeAcceptor
      ? `${this.labelOffset(exon.offset - 1)}+${pastDonor}`
      : `${this.labelOffset(exon.offset)}-${beforeAcceptor}`;
  };

  private labelOffset(offset: number): string {
    const [start, end] = this.cds ? [this.cds.start, this.cds.end] : [0, this.length];
    if (offset >= end) return `*${offset - end + 1}`;
    return String(offset < start ? offset - start : offset - start + 1);
  }

  /** Read from the genome on first use, as most variants lie in introns. Only for a coding transcript. */
  get translation(): Translation {
    return (this.translated ??= this.translate(this.cds!));
  }

  private translate(cds: Span): Translation {
    const { chrom, phase, hasSelenocysteine } = this.transcript;
    const isMitochondrial = chrom === 'MT';
    const code = isMitochondrial ? MITOCHONDRIAL_CODE : STANDARD_CODE;
    const spliced = this.exons.map(({ start, end }) => this.read(start, end).padEnd(end - start, 'N'));
    const mrna = spliced.join('') + (isMitochondrial ? POLY_A : '');
    const frameStart = cds.start + phase;
    const codonAt = (index: number) => mrna.slice(frameStart + index * 3, frameStart + index * 3 + 3);

    let protein = translateCodons(mrna.slice(frameStart, cds.end), code);
    if (hasSelenocysteine)
      protein = protein.replace(/\*(?!$)/g, (stop, index: number) => (codonAt(index) === 'TGA' ? 'U' : stop));
    // The stop may be completed by the poly(A) tail, or left out of the CDS as in some GTF files.
    if (!protein.endsWith(STOP) && translateCodons(codonAt(protein.length), code) === STOP) protein += STOP;
    const hasStop = protein.endsWith(STOP);
    const hasStart =
      phase === 0 && (code.starts.includes(codonAt(0)) || (cds.start > 0 && RARE_STARTS.test(codonAt(0))));
    if (hasStart) protein = `M${protein.slice(1)}`;
    const isOpen = !protein.slice(0, -1).includes(STOP);
    return { mrna, code, frameStart, protein, firstResidue: phase === 0 ? 1 : 2, hasStart, hasStop, isOpen };
  }
}
