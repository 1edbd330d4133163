export const STOP = '*';
export const UNKNOWN_RESIDUE = 'X';

export interface GeneticCode {
  residues: ReadonlyMap<string, string>;
  starts: readonly string[];
}

/** `residues` lists the 64 codons in NCBI's order: TTT, TTC, TTA, TTG, TCT and so on. */
function codeOf(residues: string, starts: string[]): GeneticCode {
  const bases = [...'TCAG'];
  const codons = bases.flatMap((first) =>
    bases.flatMap((second) => bases.map((third) => first + second + third)),
  );
  return { residues: new Map(codons.map((codon, index) => [codon, residues[index]!])), starts };
}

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
  const letters: string[] = [];
  for (let at = 0; at + 3 <= bases.length; at += 3) {
    const residue = residues.get(bases.slice(at, at + 3)) ?? UNKNOWN_RESIDUE;
    letters.push(residue);
    if (untilStop && residue === STOP) break;
  }
  return letters.join('');
}

const NAMES =
  'Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Xaa Ter'.split(' ');
const LETTERS = 'ARNDCQEGHILKMFPSTWYVUX*';

export function threeLetters(residues: string): string {
  return Array.from(residues, (letter) => NAMES[LETTERS.indexOf(letter)]).join('');
}

/** Rewrites the three-letter residues in a name: `Val600Glu` gives `V600E`. */
export function oneLetter(name: string): string {
  return name.replace(/[A-Z][a-z]{2}/g, (residue) => LETTERS[NAMES.indexOf(residue)] ?? residue);
}
