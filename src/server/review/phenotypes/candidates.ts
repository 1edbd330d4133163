// The diseases of a reference's genes, each weighed for one patient.
import type { Reference } from '../../../core/analysis/reference.js';
import { type InheritanceMode, isEstablished } from '../../../core/contract/gene-diseases.js';
import { Annotator } from '../../../genomics/annotation/annotator.js';
import { cachedDigest } from '../../../genomics/digest-cache.js';
import { Ontology } from '../../../genomics/phenotype/ontology.js';
import {
  type Dose,
  LINK_WEIGHTS,
  type LinkReason,
  PHENOTYPE_STEEPNESS,
  doseOf,
  linkReason,
} from '../../../genomics/phenotype/ranking.js';
import { type DiseaseMatch, PhenotypeMatcher } from '../../../genomics/phenotype/similarity.js';
import {
  type DiseaseFeatures,
  readDiseaseFeatures,
} from '../../../genomics/sources/tables/disease-features.js';
import { factsFinder } from '../../../genomics/sources/tables/gene-facts.js';

/** A disease of a gene. `id` is HPO's, where that has its features. */
interface Link {
  gene: string;
  id: string;
  name: string | null;
  dose: Dose;
  link: LinkReason | null;
}

interface Catalogue {
  links: Link[];
  /** Undefined where the reference lacks HPO's genes. */
  matcher: PhenotypeMatcher | undefined;
}

/** Of a gene's diseases that need one dose, the one that weighs most. */
export const DISEASE_COLUMNS = {
  gene: 'text',
  dose: 'text',
  disease: 'text',
  link: 'text',
  similarity: 'decimal',
  weight: 'decimal',
  matches: 'text',
  conflicts: 'text',
} as const;

export interface Candidates {
  rows: object[];
  hasPhenotypes: boolean;
  /** The weight of a gene with no known disease. */
  otherWeight: number;
}

function loadFeatures({ sources }: Reference, home: string): Promise<DiseaseFeatures> | undefined {
  const filesOf = (kind: string) =>
    sources.filter((each) => each.kind === kind).map(({ path }) => ({ path, name: path }));
  const genes = filesOf('hpo');
  const annotations = filesOf('disease_names');
  if (genes.length === 0) return undefined;
  const paths = [...genes, ...annotations].map(({ path }) => path);
  return cachedDigest({ home, name: 'hpo-features', paths }, () => readDiseaseFeatures(genes, annotations));
}

function linksOf(annotator: Annotator, gene: string, described: string[]): Link[] {
  const hasGradings = annotator.reference.sources.some(
    ({ kind }) => kind === 'gene_validity' || kind === 'gencc',
  );
  const diseases = annotator.diseasesOf(gene) ?? [];
  const usual = doseOf((annotator.inheritanceOf(gene)?.split('&') ?? []) as InheritanceMode[]);
  // Gradings often name a disease by another id than HPO's, so one for the same gene and dose stands for it.
  const isGraded = (dose: Dose) =>
    diseases.some(
      (each) =>
        each.strength !== 'listed' &&
        isEstablished(each) &&
        (dose === 'unknown' || [dose, 'either'].includes(doseOf(each.inheritance))),
    );
  const named = diseases.flatMap((disease) => {
    const dose = disease.inheritance.length > 0 ? doseOf(disease.inheritance) : usual;
    const link = linkReason(disease, hasGradings && !isGraded(dose));
    const ids = disease.ids.filter((id) => described.includes(id));
    return (ids.length > 0 ? ids : [disease.id]).map((id) => ({
      gene,
      id,
      name: disease.name ?? id,
      dose,
      link,
    }));
  });
  const unnamed = described.filter((id) => !named.some((each) => each.id === id));
  const [best] = diseases;
  return [
    ...named,
    ...unnamed.map((id) => ({
      gene,
      id,
      name: null,
      dose: usual,
      link: best ? linkReason(best, hasGradings) : null,
    })),
  ];
}

async function readCatalogue(annotator: Annotator, ontology: Ontology, home: string): Promise<Catalogue> {
  const described = await loadFeatures(annotator.reference, home);
  const find = factsFinder(described?.genes ?? []);
  const genes = new Map(annotator.genes.genes.map((gene) => [gene.symbol, gene]));
  return {
    links: [...genes].flatMap(([symbol, gene]) => linksOf(annotator, symbol, find(gene) ?? [])),
    matcher: described && new PhenotypeMatcher(ontology, described.features),
  };
}

const catalogues = new WeakMap<Annotator, { ontology: Ontology; catalogue: Catalogue }>();

export async function catalogueOf(
  annotator: Annotator,
  ontology: Ontology,
  home: string,
): Promise<Catalogue> {
  const known = catalogues.get(annotator);
  if (known?.ontology === ontology) return known.catalogue;
  const catalogue = await readCatalogue(annotator, ontology, home);
  catalogues.set(annotator, { ontology, catalogue });
  return catalogue;
}

function weigh(
  { links, matcher }: Catalogue,
  ontology: Ontology,
  observed: string[],
  absent: string[],
): Candidates {
  const matches = matcher?.match(observed, absent) ?? new Map<string, DiseaseMatch>();
  const scores = links.flatMap(({ id }) => matches.get(id)?.score ?? []).sort((a, b) => a - b);
  const best = Math.max(0, scores.at(-1) ?? 0);
  // A disease whose features nobody has entered is not known to match badly.
  const usual = scores[Math.floor((scores.length - 1) / 2)] ?? 0;
  const byPhenotype = (score: number) => Math.exp(PHENOTYPE_STEEPNESS * (score - best));
  const chosen = new Map<string, { link: Link; weight: number }>();
  for (const link of links) {
    const weight =
      byPhenotype(matches.get(link.id)?.score ?? usual) * (link.link ? LINK_WEIGHTS[link.link] : 1);
    const key = `${link.gene} ${link.dose}`;
    if (weight > (chosen.get(key)?.weight ?? 0)) chosen.set(key, { link, weight });
  }
  const nameOf = (id: string) => (ontology.term(id)?.name ?? id).replaceAll('&', 'and');
  const rows = [...chosen.values()].map(({ link: { gene, id, name, dose, link }, weight }) => {
    const match = matches.get(id);
    return {
      gene,
      dose,
      link,
      weight,
      disease: name,
      similarity: Math.round(1000 * Math.min(1, Math.max(0, match?.score ?? 0))) / 1000,
      matches:
        match?.matches
          .map(({ term, shared }) => nameOf(term) + (term === shared ? '' : ` ≈ ${nameOf(shared)}`))
          .join('&') || null,
      conflicts: match?.conflicts.map(nameOf).join('&') || null,
    };
  });
  return { rows, hasPhenotypes: matches.size > 0, otherWeight: byPhenotype(usual) };
}

/** A table asks again with each page and filter. */
const latest = new WeakMap<Catalogue, { terms: string; candidates: Candidates }>();

export function candidatesFor(
  catalogue: Catalogue,
  ontology: Ontology,
  observed: string[],
  absent: string[],
): Candidates {
  const terms = JSON.stringify([observed, absent]);
  if (latest.get(catalogue)?.terms !== terms)
    latest.set(catalogue, { terms, candidates: weigh(catalogue, ontology, observed, absent) });
  return latest.get(catalogue)!.candidates;
}
