// The features of each disease, with how often a patient has them, from HPO's annotation files.
import type { FileSource } from '../../decoding/bytes.js';
import { HPO_HEADINGS, isModeTerm } from './diseases.js';
import type { GeneFacts } from './gene-facts.js';
import { readPublishedTable } from './published-table.js';

/** HPO term → the share of patients who have it. Null is not stated, and 0 is known not to occur. */
export type Features = Record<string, number | null>;

export interface DiseaseFeatures {
  /** With the ids of their diseases. */
  genes: GeneFacts<string[]>[];
  features: Record<string, Features>;
}

/** The middles of the ranges that HPO's frequency terms stand for. */
const FREQUENCY_TERMS: Record<string, number | undefined> = {
  'HP:0040280': 1,
  'HP:0040281': 0.9,
  'HP:0040282': 0.55,
  'HP:0040283': 0.17,
  'HP:0040284': 0.03,
  'HP:0040285': 0,
};

function readFrequency(text: string | null): number | null {
  const [, seen, all] = /^(\d+)\/(\d+)$/.exec(text ?? '') ?? [];
  // One of one patient is not all patients.
  if (seen) return Number(seen) === 0 ? 0 : Math.min(1, (Number(seen) + 0.5) / (Number(all) + 1));
  if (/^\d+(\.\d+)?%$/.test(text ?? '')) return Math.min(1, parseFloat(text!) / 100);
  return FREQUENCY_TERMS[text ?? ''] ?? null;
}

const GENES_LAYOUT = {
  title: 'HPO',
  headings: { ...HPO_HEADINGS, source: ['G-D source'] },
  required: ['ncbi', 'symbol'],
} as const;

const ANNOTATIONS_LAYOUT = {
  title: 'HPO phenotype.hpoa',
  headings: {
    disease: ['database_id'],
    qualifier: ['qualifier'],
    term: ['hpo_id'],
    frequency: ['frequency'],
  },
  required: ['disease'],
} as const;

/** `geneFiles` are as for `readHpo`. In one that names no diseases, each gene stands for one. */
export async function readDiseaseFeatures(
  geneFiles: FileSource[],
  annotationFiles: FileSource[],
): Promise<DiseaseFeatures> {
  const genes = new Map<string, { symbol: string | null; diseases: Set<string> }>();
  const features = new Map<string, Map<string, number | null>>();
  function add(disease: string, term: string | null, frequency: number | null): void {
    const known = features.get(disease);
    if (!known || !term || isModeTerm(term)) return;
    const earlier = known.get(term) ?? null;
    known.set(term, earlier === null ? frequency : Math.max(earlier, frequency ?? 0));
  }
  for (const source of geneFiles)
    await readPublishedTable(source, GENES_LAYOUT, (cell) => {
      const ncbiId = cell('ncbi')?.replace('NCBIGene:', '');
      if (!ncbiId) return;
      const disease = cell('disease') ?? `NCBIGene:${ncbiId}`;
      if (!genes.has(ncbiId)) genes.set(ncbiId, { symbol: cell('symbol'), diseases: new Set() });
      genes.get(ncbiId)!.diseases.add(disease);
      if (!features.has(disease)) features.set(disease, new Map());
      // The layout with this column wrote "very rare" for OMIM's counted frequencies, also for 3 patients of 3.
      const isMiswritten = cell('source') === 'mim2gene' && cell('frequency') === 'HP:0040284';
      add(disease, cell('term'), isMiswritten ? null : readFrequency(cell('frequency')));
    });
  for (const source of annotationFiles)
    await readPublishedTable(source, ANNOTATIONS_LAYOUT, (cell) =>
      add(
        cell('disease') ?? '',
        cell('term'),
        cell('qualifier') === 'NOT' ? 0 : readFrequency(cell('frequency')),
      ),
    );
  return {
    genes: [...genes].map(([ncbiId, { symbol, diseases }]) => ({
      symbol,
      ncbiId,
      ensemblId: null,
      facts: [...diseases],
    })),
    features: Object.fromEntries([...features].map(([id, terms]) => [id, Object.fromEntries(terms)])),
  };
}
