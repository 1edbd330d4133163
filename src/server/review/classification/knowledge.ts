import type { Source } from '../../../core/analysis/reference.js';
import type { TumourTypeChoice } from '../../../core/contract/classification.js';
import { Knowledge, type Tumour } from '../../../genomics/classification/tumour-evidence.js';
import { printTumourType, readDiseaseOntology } from '../../../genomics/classification/tumour-types.js';
import { stampName } from '../../../genomics/digest-cache.js';
import { loadTable } from '../../../genomics/sources/gene-sources.js';
import { readCivic } from '../../../genomics/sources/tables/civic.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';

const MOST_TYPES = 30;
const MOST_KEPT = 4;
const kept = new Map<string, Knowledge>();

export const knowledgeSources = (sources: Source[]): Source[] =>
  sources.filter(({ kind }) => kind === 'civic' || kind === 'disease_ontology');

export async function loadKnowledge(home: string, all: Source[]): Promise<Knowledge> {
  const sources = [...new Map(knowledgeSources(all).map((source) => [source.path, source])).values()];
  const stamp = await stampName(sources.map(({ path }) => path));
  const knowledge =
    kept.get(stamp) ??
    new Knowledge(
      await loadTable(sources, 'civic', readCivic, home),
      await loadTable(sources, 'disease_ontology', readDiseaseOntology, home),
    );
  if (!kept.has(stamp) && kept.size >= MOST_KEPT) kept.clear();
  kept.set(stamp, knowledge);
  return knowledge;
}

export function tumourOf(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  sample: SampleRow,
): Promise<Tumour> {
  return withSampleAnnotator(services, sample, async ({ reference, genes }) => ({
    type: sample.tumour_type,
    knowledge: await loadKnowledge(services.config.home, reference.sources),
    transcriptOf: (id) => genes.transcriptsNamed(id)[0],
  }));
}

/** Among those of all registered references, since a sample may be described before it has one. */
export async function searchTumourTypes(
  { config: { home } }: Pick<Services, 'config'>,
  { search }: { search: string },
): Promise<{ count: number; results: TumourTypeChoice[]; is_loaded: boolean; is_named: boolean }> {
  const references = await listReferences(home);
  const { types } = await loadKnowledge(
    home,
    references.flatMap(({ sources }) => sources),
  );
  const found = types.search(search);
  return {
    count: found.length,
    results: found.slice(0, MOST_TYPES).map((type) => ({ ...type, value: printTumourType(type) })),
    is_loaded: !types.isEmpty,
    is_named: types.resolve(search) !== undefined,
  };
}
