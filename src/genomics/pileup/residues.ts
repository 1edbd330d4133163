import type { Pileup } from '../../core/contract/pileup.js';
import { codingExons, type Span, type Transcript } from '../genes/transcript.js';
import type { Genome } from '../genome.js';
import { MITOCHONDRIAL_CODE, STANDARD_CODE, threeLetters, translateCodons } from '../hgvs/genetic-code.js';
import { reverseComplement } from '../sequence.js';

/** The amino acids of a transcript whose codons have their middle base in the window. */
export function proteinTrack(transcript: Transcript, genome: Genome, window: Span): Pileup['protein'] {
  const { chrom, strand, phase } = transcript;
  const exons = codingExons(transcript);
  const bases = exons.map(({ start, end }) => genome.bases(chrom, start, end)).join('');
  const places = exons.flatMap(({ start, end }) =>
    Array.from({ length: end - start }, (_, at) => start + at),
  );
  if (strand < 0) places.reverse();
  const coding = (strand < 0 ? reverseComplement(bases) : bases).slice(phase);
  const letters = translateCodons(coding, chrom === 'MT' ? MITOCHONDRIAL_CODE : STANDARD_CODE);
  const residues = [...letters].flatMap((letter, at) => {
    const middle = places[phase + 3 * at + 1]!;
    if (middle < window.start || middle >= window.end) return [];
    const isSelenocysteine = transcript.hasSelenocysteine && letter === '*' && at < letters.length - 1;
    // A first codon that is cut short still has its number.
    return {
      pos: middle + 1,
      name: threeLetters(isSelenocysteine ? 'U' : letter),
      number: at + (phase > 0 ? 2 : 1),
    };
  });
  return { gene: transcript.gene.symbol, transcript: transcript.id, is_reverse: strand < 0, residues };
}
