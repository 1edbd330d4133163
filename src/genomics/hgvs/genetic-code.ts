export const STOP = '*';
export const UNKNOWN_RESIDUE = 'X';

export interface GeneticCode {
  /** The residues of the 64 codons in NCBI's order: TTT, TTC, TTA, TTG, TCT and so on. */
  residues: string;
  starts: readonly string[];
}

const codeOf = (residues: string, starts: string[]): GeneticCode => ({ residues, starts });

/** By character code. Anything but a base takes its codon past the end of the table. */
const BASE_RANKS = Uint8Array.from({ length: 256 }, (_, code) => {
  const rank = 'TCAG'.indexOf(String.fromCharCode(code));
  return rank < 0 ? 64 : rank;
});

/** NCBI's table 1. */
export const STANDARD_CODE = codeOf('FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG', [
  'ATG',
]);

/** NCBI's table 2: TGA is Trp, ATA is Met, and AGA and AGG are stops. */
export const MITOCHONDRIAL_CODE = codeOf('FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG', [
  'ATG',
  'ATA',
  'ATT',
  'ATC',
  'GTG',
]);

/** One letter for each whole codon. */
export function translateCodons(
  bases: string,
  { residues }: GeneticCode,
  { untilStop = false } = {},
): string {
  const rank = (at: number) => BASE_RANKS[bases.charCodeAt(at)]!;
  const letters = Buffer.allocUnsafe(Math.floor(bases.length / 3));
  let count = 0;
  for (let at = 0; count < letters.length; at += 3) {
    const residue = residues[rank(at) * 16 + rank(at + 1) * 4 + rank(at + 2)] ?? UNKNOWN_RESIDUE;
    letters[count++] = residue.charCodeAt(0);
    if (untilStop && residue === STOP) break;
  }
  return letters.toString('latin1', 0, count);
}

const NAMES =
  'Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Xaa Ter'.split(' ');
const LETTERS = 'ARNDCQEGHILKMFPSTWYVUX*';

export function threeLetters(residues: string): string {
  let names = '';
  for (const letter of residues) names += NAMES[LETTERS.indexOf(letter)] ?? '';
  return names;
}

/** Rewrites the three-letter residues in a name: `Val600Glu` gives `V600E`. */
export function oneLetter(name: string): string {
  return name.replace(/[A-Z][a-z]{2}/g, (residue) => LETTERS[NAMES.indexOf(residue)] ?? residue);
}
