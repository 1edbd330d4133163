import type { Source, TableKind } from '../../core/analysis/reference.js';
import type { Annotation } from '../../core/variants/variant.js';
import type { FileSource } from '../decoding/lines.js';
import { cachedDigest } from '../digest-cache.js';
import type { Gene } from '../genes/transcript.js';
import { withTerms, type Annotated } from './reader.js';
import { fillSmallRna } from './small-rna.js';
import { readConstraint } from './tables/constraint.js';
import { readHpo, readOmim } from './tables/diseases.js';
import { factsFinder, type GeneFacts } from './tables/gene-facts.js';

type Sources = Pick<Source, 'kind' | 'path'>[];

/** What `read` makes of all the files of one kind; undefined if there are none. */
export async function loadTable<Digest>(
  sources: Sources,
  kind: TableKind,
  read: (files: FileSource[]) => Promise<Digest>,
  home?: string,
): Promise<Digest | undefined> {
  const paths = sources.filter((source) => source.kind === kind).map(({ path }) => path);
  const files = paths.map((path) => ({ path, name: path }));
  // A digest of another shape needs another name.
  const name = kind === 'civic' ? 'civic-variants' : kind;
  return paths.length > 0 ? cachedDigest({ home, name, paths }, () => read(files)) : undefined;
}

export interface GeneSources {
  /** Fills their columns for the main gene. */
  fill(target: Annotated): void;
  columnsOf(gene: Gene): Partial<Annotation>;
}

/** Reads the sources that speak of genes. */
export async function openGeneSources(sources: Sources, home?: string): Promise<GeneSources> {
  async function load<Facts>(kind: TableKind, read: (files: FileSource[]) => Promise<GeneFacts<Facts>[]>) {
    const entries = await loadTable(sources, kind, read, home);
    return entries && factsFinder(entries);
  }
  const eachOf =
    <Entry>(read: (file: FileSource) => Promise<Entry[]>) =>
    async (files: FileSource[]) =>
      (await Promise.all(files.map(read))).flat();

  const constraint = await load('constraint', eachOf(readConstraint));
  const hpo = await load('hpo', readHpo);
  const omim = await load('omim', eachOf(readOmim));
  if (!constraint && !hpo && !omim) return { fill: fillSmallRna, columnsOf: () => ({}) };

  const known = new Map<Gene, Partial<Annotation>>();
  function columnsOf(gene: Gene): Partial<Annotation> {
    const open = hpo?.(gene);
    const licensed = omim?.(gene);
    const modes = [open, licensed].flatMap((diseases) => diseases?.inheritance?.split('&') ?? []);
    return {
      ...constraint?.(gene),
      ...open,
      omim: (omim ? licensed : open)?.omim ?? null,
      inheritance: withTerms(null, modes),
    };
  }

  function fill(target: Annotated): void {
    const [main] = target.effects;
    if (!main) return;
    const { gene } = main.placed.transcript;
    if (!known.has(gene)) known.set(gene, columnsOf(gene));
    Object.assign(target.row, known.get(gene));
    fillSmallRna(target);
  }
  return { fill, columnsOf };
}
