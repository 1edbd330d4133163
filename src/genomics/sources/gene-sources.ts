import type { Source, TableKind } from '../../core/analysis/reference.js';
import { leadingDiseases, type GeneDisease, INHERITANCE_MODES } from '../../core/contract/gene-diseases.js';
import type { Annotation } from '../../core/variants/variant.js';
import type { Effect } from '../consequences/effect.js';
import type { FileSource } from '../decoding/lines.js';
import { cachedDigest } from '../digest-cache.js';
import type { Gene } from '../genes/transcript.js';
import { mergeDiseases } from './merge-diseases.js';
import { withTerms, type Annotated } from './reader.js';
import { fillSmallRna } from './small-rna.js';
import { readConstraint } from './tables/constraint.js';
import { readHpo, readOmim, readDiseaseNames, type Diseases } from './tables/diseases.js';
import { factsFinder, type GeneFacts, type GeneNames } from './tables/gene-facts.js';
import { readGencc, readValidity, type DiseaseLink } from './tables/validity.js';

type Sources = Pick<Source, 'kind' | 'path'>[];

/** A digest of another shape needs another name. */
const DIGEST_NAMES: Partial<Record<TableKind, string>> = {
  civic: 'civic-profiles',
  hpo: 'hpo-by-disease',
  omim: 'omim-by-disease',
};

/** What `read` makes of all the files of one kind; undefined if there are none. */
export async function loadTable<Digest>(
  sources: Sources,
  kind: TableKind,
  read: (files: FileSource[]) => Promise<Digest>,
  home?: string,
): Promise<Digest | undefined> {
  const paths = sources.filter((source) => source.kind === kind).map(({ path }) => path);
  const files = paths.map((path) => ({ path, name: path }));
  const name = DIGEST_NAMES[kind] ?? kind;
  return paths.length > 0 ? cachedDigest({ home, name, paths }, () => read(files)) : undefined;
}

export interface GeneSources {
  /** Fills their columns for the main gene, and for every gene whose exons a large event takes. */
  fill(target: Annotated): void;
  columnsOf(gene: Gene): Partial<Annotation>;
  /** Contested ones too. Undefined where no source of diseases is loaded. */
  diseasesOf(gene: GeneNames): GeneDisease[] | undefined;
}

/** The diseases of all the genes, and the constraint of the least tolerant. */
function together(genes: Partial<Annotation>[]): Partial<Annotation> {
  const columns: Partial<Annotation> = {};
  for (const key of ['omim', 'inheritance', 'hpo', 'hpo_diseases'] as const)
    columns[key] = withTerms(
      null,
      genes.flatMap((gene) => gene[key]?.split('&') ?? []),
    );
  for (const key of ['pli', 'missense_z', 'loeuf'] as const) {
    const scores = genes.flatMap((gene) => gene[key] ?? []).sort((a, b) => a - b);
    columns[key] = scores.at(key === 'loeuf' ? 0 : -1) ?? null;
  }
  return columns;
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
  const validity = await load('gene_validity', readValidity);
  const gencc = await load('gencc', readGencc);
  const names = await loadTable(sources, 'disease_names', readDiseaseNames, home);
  const hasDiseases = [hpo, omim, validity, gencc].some(Boolean);
  if (!constraint && !hasDiseases)
    return { fill: fillSmallRna, columnsOf: () => ({}), diseasesOf: () => undefined };

  const linksOf = (source: string, diseases: Diseases | undefined): DiseaseLink[] =>
    (diseases?.listed ?? []).map(({ id, name, inheritance }) => ({
      ids: [id],
      name: name ?? names?.[id] ?? null,
      source,
      submitter: null,
      strength: 'listed',
      inheritance,
      date: null,
      url: null,
    }));
  const gradedOf = (gene: GeneNames) => [...(validity?.(gene) ?? []), ...(gencc?.(gene) ?? [])];
  const diseasesOf = (gene: GeneNames) =>
    mergeDiseases([...gradedOf(gene), ...linksOf('OMIM', omim?.(gene)), ...linksOf('HPO', hpo?.(gene))]);

  /** Where nobody has graded the gene, all that the catalogues list counts, with a disease's id or without. */
  function inheritanceOf(gene: Gene): string[] {
    if (gradedOf(gene).length === 0)
      return [hpo?.(gene), omim?.(gene)].flatMap((diseases) => diseases?.inheritance?.split('&') ?? []);
    const modes = leadingDiseases(diseasesOf(gene)).flatMap(({ inheritance }) => inheritance);
    return INHERITANCE_MODES.filter((mode) => modes.includes(mode));
  }

  const known = new Map<Gene, Partial<Annotation>>();
  function columnsOf(gene: Gene): Partial<Annotation> {
    const open = hpo?.(gene);
    return {
      ...constraint?.(gene),
      hpo: open?.hpo ?? null,
      hpo_diseases: open?.hpo_diseases ?? null,
      omim: (omim ? omim(gene) : open)?.omim ?? null,
      inheritance: withTerms(null, inheritanceOf(gene)),
    };
  }

  function remembered({ placed }: Effect): Partial<Annotation> {
    const { gene } = placed.transcript;
    if (!known.has(gene)) known.set(gene, columnsOf(gene));
    return known.get(gene)!;
  }

  function fill(target: Annotated): void {
    const [main] = target.effects;
    if (!main) return;
    Object.assign(target.row, remembered(main));
    if (main.taken) {
      const taken = target.effects.filter((effect) => effect === main || effect.columns.exon !== null);
      Object.assign(target.row, together([...new Set(taken.map(remembered))]));
    }
    fillSmallRna(target);
  }
  return { fill, columnsOf, diseasesOf: hasDiseases ? diseasesOf : () => undefined };
}
