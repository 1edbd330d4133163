import type { Source } from '../../core/analysis/reference.js';
import { canonicalContig } from '../../core/variants/variant.js';
import { cachedDigest } from '../digest-cache.js';
import { IntervalIndex } from '../intervals.js';
import { readHgnc } from '../sources/tables/hgnc.js';
import { readGenes } from './read-genes.js';
import { symbolSearch, type NamedGene } from './symbols.js';
import { withoutVersion, type Gene, type Span, type Transcript } from './transcript.js';

/** Genes by place and by name. Places are 0-based with `end` excluded, on a contig in any spelling. */
export class GeneModel {
  /** The canonical contigs that have a gene. Of any other, such as the mitochondrion in MANE, the model says nothing. */
  readonly contigs: ReadonlySet<string>;
  private readonly places: IntervalIndex<Gene>;
  private readonly search: (name: string) => Gene[];
  private readonly spellings = new Map<string, string>();
  private byId: Map<string, Transcript[]> | undefined;

  constructor(
    readonly genes: Gene[],
    names: NamedGene[] = [],
  ) {
    this.contigs = new Set(genes.map(({ chrom }) => chrom));
    this.places = new IntervalIndex(genes);
    this.search = symbolSearch(genes, names);
  }

  genesAt(chrom: string, start: number, end: number): Gene[] {
    let canonical = this.spellings.get(chrom);
    if (canonical === undefined) this.spellings.set(chrom, (canonical = canonicalContig(chrom)));
    return this.places.overlapping(canonical, start, end);
  }

  /**
   * By symbol, previous symbol, alias, HGNC id or Ensembl id. A gene that lies on several contigs has an entry
   * for each; entries with different symbols mean that the name is ambiguous.
   */
  genesNamed(name: string): Gene[] {
    return this.search(name);
  }

  /** By the id of a transcript, its twin or its protein, in any version. */
  transcriptsNamed(id: string): Transcript[] {
    if (!this.byId) {
      this.byId = new Map();
      for (const transcript of this.genes.flatMap(({ transcripts }) => transcripts)) {
        for (const name of [transcript.id, transcript.twinId, transcript.proteinId]) {
          const key = name && withoutVersion(name).toUpperCase();
          if (key) this.byId.set(key, [...(this.byId.get(key) ?? []), transcript]);
        }
      }
    }
    return this.byId.get(withoutVersion(id).toUpperCase()) ?? [];
  }
}

/** A gene as JSON: no links back from its transcripts, and each exon as two numbers. */
type StoredGene = Omit<Gene, 'transcripts'> & {
  transcripts: (Omit<Transcript, 'gene' | 'exons'> & { edges: number[] })[];
};

function store(gene: Gene): StoredGene {
  const transcripts = gene.transcripts.map(({ gene: _, exons, ...rest }) => ({
    ...rest,
    edges: exons.flatMap(({ start, end }) => [start, end]),
  }));
  return { ...gene, transcripts };
}

function restore(stored: StoredGene): Gene {
  const gene: Gene = { ...stored, transcripts: [] };
  for (const { edges, ...rest } of stored.transcripts) {
    const exons: Span[] = [];
    for (let at = 0; at < edges.length; at += 2) exons.push({ start: edges[at]!, end: edges[at + 1]! });
    gene.transcripts.push(Object.assign(rest, { gene, exons }));
  }
  return gene;
}

/**
 * The gene model of a reference, with HGNC's current symbols if it has that source; empty if it has no genes.
 * With a `home`, each file is parsed once and read from there afterwards.
 */
export async function loadGenes(
  { sources }: { sources: Pick<Source, 'kind' | 'path'>[] },
  { home }: { home?: string } = {},
): Promise<GeneModel> {
  const genes: Gene[][] = [];
  let names: NamedGene[] = [];
  for (const { kind, path } of sources) {
    const cache = { home, name: kind, paths: [path] };
    const file = { path, name: path };
    if (kind === 'hgnc') names = await cachedDigest(cache, () => readHgnc(file));
    if (kind === 'genes')
      genes.push((await cachedDigest(cache, async () => (await readGenes(file)).map(store))).map(restore));
  }
  return new GeneModel(genes.flat(), names);
}
