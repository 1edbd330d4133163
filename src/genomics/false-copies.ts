// Sequence that a reference holds twice and a person once. A read fits both copies, gets no mapping quality, and
// its variants fail; so the aligner is shown only the copy on which genes and databases are placed.
import { canonicalContig } from '../core/variants/variant.js';
import { chromosomeLength } from './formats/build.js';
import type { Contig, Genome } from './genome.js';
import type { Interval } from './intervals.js';
import { pseudoautosomalRegions } from './sex-chromosomes.js';

/**
 * The five stretches of 21p in the GRC's exclusions for GRCh38, which repeat CBS, U2AF1, KCNE1, CRYAA, SIK1 and
 * their neighbours on 21q. 0-based, with the end excluded.
 */
const FALSE_COPIES_ON_21: [start: number, end: number][] = [
  [5_010_000, 5_166_246],
  [5_966_593, 6_161_371],
  [6_427_258, 6_580_181],
  [6_789_085, 6_934_219],
  [7_743_700, 7_865_746],
];

/** UCSC's names, for hg38 and hg19. */
const NAMED_ALTERNATE = /_(?:alt|fix|hap\d+)$/i;
/** The GRC's own names, which Ensembl uses, and the words of NCBI's and Ensembl's FASTA headers. */
const DESCRIBED_ALTERNATE =
  /(?:^|\s)(?:CHR_)?(?:HSCHR(?:\d+|X|Y)\w*_(?:CTG|MHC)|H[GS]\w+_PATCH)|rl:(?:alt-scaffold|fix-patch|novel-patch)|alternate locus|ALT_REF_LOCI|patch of type/i;
/** These are sequence of their own. */
const UNPLACED = /UNLOCALI[SZ]ED|UNPLACED|RANDOM/i;

/** The chromosome that an alternate locus or a patch repeats: null if its header does not say, undefined for any other contig. */
export function repeatedChromosome(header: string): string | null | undefined {
  const name = header.split(/\s/, 1)[0]!;
  if (/^HLA-\w+\*/.test(name)) return '6';
  if (NAMED_ALTERNATE.test(name)) return /^(?:chr)?(\d+|X|Y)_/.exec(name)?.[1] ?? null;
  if (!DESCRIBED_ALTERNATE.test(header) || UNPLACED.test(header)) return undefined;
  return /(?:HSCHR|chromosome |rg:chr)(\d+|X|Y)/.exec(header)?.[1] ?? null;
}

export const isChromosome = (name: string): boolean => /^(\d+|X|Y|MT)$/.test(canonicalContig(name));

function alternates(
  genome: Genome,
  headerOf: (contig: Contig) => string,
  targets: readonly Interval[],
): Contig[] {
  const chromosomes = genome.contigs.map(({ name }) => canonicalContig(name)).filter(isChromosome);
  const targeted = new Set(targets.map(({ chrom }) => canonicalContig(chrom)));
  return genome.contigs.filter((contig) => {
    const chromosome = repeatedChromosome(headerOf(contig));
    if (chromosome === undefined) return false;
    const originals = chromosomes.filter((name) => chromosome === null || name === chromosome);
    // A panel made for the alternate locus, and not for its chromosome, has nothing to lose by it.
    const isWanted =
      targeted.has(canonicalContig(contig.name)) && !originals.some((name) => targeted.has(name));
    return originals.length > 0 && !isWanted;
  });
}

function hasBases(genome: Genome, { chrom, start, end }: Interval): boolean {
  const step = 1 << 14;
  for (let at = start; at < end; at += step)
    if (/[^N]/.test(genome.bases(chrom, at, Math.min(end, at + step)))) return true;
  return false;
}

/** What to hide from the aligner, in the genome's order. What the FASTA already has as N is left out. */
export function falseCopies(
  genome: Genome,
  headerOf: (contig: Contig) => string,
  targets: readonly Interval[],
): Interval[] {
  const chr21 = genome.contig('21');
  const on21 =
    chr21 && chr21.length === chromosomeLength('GRCh38', '21')
      ? FALSE_COPIES_ON_21.map(([start, end]) => ({ chrom: chr21.name, start, end }))
      : [];
  const hasBothCopies = pseudoautosomalRegions(genome, 'X').some((region) => hasBases(genome, region));
  const onY = hasBothCopies ? pseudoautosomalRegions(genome, 'Y') : [];
  const whole = alternates(genome, headerOf, targets).map(({ name, length }) => ({
    chrom: name,
    start: 0,
    end: length,
  }));
  const ranks = new Map(genome.contigs.map(({ name }, rank) => [name, rank]));
  return [...on21, ...onY, ...whole]
    .filter((interval) => hasBases(genome, interval))
    .sort((a, b) => ranks.get(a.chrom)! - ranks.get(b.chrom)!);
}
