import { variantKey, type Allele } from '../../core/variants/variant.js';
import type { Annotated, Annotator } from '../annotation/annotator.js';
import type { Effect } from '../consequences/effect.js';
import type { Term } from '../consequences/terms.js';
import { IndexedFile } from '../formats/tabix/indexed-file.js';
import type { Transcript } from '../genes/transcript.js';
import { clinvarGroup } from './clinvar-classes.js';

/** A variant of the same transcript that an expert panel, or ClinVar with at least one star, calls pathogenic or benign. */
export interface Neighbour {
  key: string;
  isPathogenic: boolean;
  /** Its class is not merely a likely one. */
  isCertain: boolean;
  isSubstitution: boolean;
  term: Term;
  cdna: string | null;
  protein: string | null;
  /** The first residue that changes. */
  residue: number | null;
  /** 1-based, on the genome. */
  pos: number;
}

export const NULL_TERMS: Term[] = [
  'stop_gained',
  'frameshift_variant',
  'splice_donor_variant',
  'splice_acceptor_variant',
];

/** A few genes' worth: a reviewer stays in one sample for a while. */
const CACHED_TRANSCRIPTS = 50;
const cache = new WeakMap<Annotator, Map<Transcript, Promise<Neighbour[]>>>();

export const residueOf = ({ columns }: Effect): number | null =>
  Number(/^p\.\(?[A-Za-z]{3}(\d+)/.exec(columns.protein ?? '')?.[1]) || null;

async function readNeighbours(annotator: Annotator, transcript: Transcript): Promise<Neighbour[]> {
  const alleles: Allele[] = annotator.expertPanels.allelesIn(transcript);
  const chrom = annotator.genome.contig(transcript.chrom)?.name ?? transcript.chrom;
  for (const { kind, path, index } of annotator.reference.sources) {
    if (kind !== 'clinvar') continue;
    const file = await IndexedFile.open(path, index ?? `${path}.tbi`);
    await file
      .read(transcript.chrom, transcript, (line) => {
        const [, pos, , ref = '', alts = '', , , info = ''] = line.split('\t');
        if (/(^|;)CLNSIG=[^;]*(pathogenic(?!ity)|benign)/i.test(info))
          for (const alt of alts.split(',')) alleles.push({ chrom, pos: Number(pos), ref, alt });
      })
      .finally(() => file.close());
  }
  const byKey = new Map<string, Neighbour>();
  for (const { allele, effects, row } of await annotator.annotate(alleles)) {
    const effect = effects.find(({ placed }) => placed.transcript === transcript);
    const classes = row.panel_class ?? (row.clinvar_stars ? row.clinvar_CLNSIG : null);
    const group = clinvarGroup(classes);
    if (!effect || group === null || group === 'uncertain') continue;
    const { cdna, protein } = effect.columns;
    const key = variantKey(allele);
    const isPathogenic = group === 'pathogenic';
    const residue = residueOf(effect);
    const isCertain = !/likely/i.test(classes ?? '');
    const isSubstitution = allele.ref.length + allele.alt.length === 2;
    byKey.set(key, {
      key,
      isPathogenic,
      isCertain,
      isSubstitution,
      term: effect.term,
      cdna,
      protein,
      residue,
      pos: allele.pos,
    });
  }
  return [...byKey.values()];
}

/** The other classified variants in the main transcript; undefined without ClinVar. The variant's own record is never among them. */
export async function neighboursOf(
  annotator: Annotator,
  target: Annotated,
): Promise<Neighbour[] | undefined> {
  if (target.row.not_loaded?.split('&').includes('clinvar')) return undefined;
  // A large event's `not_loaded` does not name the sources of small variants.
  if (!annotator.reference.sources.some(({ kind }) => kind === 'clinvar')) return undefined;
  const transcript = target.effects[0]?.placed.transcript;
  if (!transcript) return [];
  const known = cache.get(annotator) ?? new Map<Transcript, Promise<Neighbour[]>>();
  cache.set(annotator, known);
  const reading = known.get(transcript) ?? readNeighbours(annotator, transcript);
  if (known.size >= CACHED_TRANSCRIPTS) known.clear();
  known.set(transcript, reading);
  reading.catch(() => known.delete(transcript));
  const own = variantKey(target.allele);
  return (await reading).filter(({ key }) => key !== own);
}
