import type { Random } from './random.js';

/** Contig name → its bases. */
export type Sequences = Record<string, string>;

const FASTA_LINE_BASES = 60;
/** Like Alu: 300 bases, with copies that differ at one base in ten. */
const MOBILE_ELEMENT = { length: 300, divergence: 0.1 };

function repeat(random: Random, mobileElement: string): string {
  const kind = random.fraction();
  if (kind < 0.45) return random.pick('AATTCG').repeat(random.integer(6, 16));
  if (kind < 0.8) return random.bases(random.integer(2, 5)).repeat(random.integer(4, 12));
  return mobileElement.replace(/./g, (base) =>
    random.chance(MOBILE_ELEMENT.divergence) ? random.otherBase(base) : base,
  );
}

/** Random sequence whose GC content drifts, with a homopolymer, tandem repeat or mobile element every 600 bases or so. */
export function syntheticSequences(random: Random, lengths: Record<string, number>): Sequences {
  const mobileElement = random.bases(MOBILE_ELEMENT.length, 0.52);
  const contig = (length: number) => {
    let sequence = '';
    while (sequence.length < length)
      sequence +=
        random.bases(random.integer(200, 1000), random.normal(0.41, 0.05)) + repeat(random, mobileElement);
    return sequence.slice(0, length);
  };
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, contig(length)]));
}

export function formatFasta(sequences: Sequences): string {
  const lines: string[] = [];
  for (const [name, sequence] of Object.entries(sequences)) {
    lines.push(`>${name} synthetic sequence`);
    for (let at = 0; at < sequence.length; at += FASTA_LINE_BASES)
      lines.push(sequence.slice(at, at + FASTA_LINE_BASES));
  }
  return `${lines.join('\n')}\n`;
}
