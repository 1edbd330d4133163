import type { Reference, Source } from '../../../core/analysis/reference.js';
import { stampName } from '../../../genomics/digest-cache.js';
import { Ontology, readOntology } from '../../../genomics/phenotype/ontology.js';
import { loadTable } from '../../../genomics/sources/gene-sources.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';

const isOntology = ({ kind }: Source) => kind === 'hpo_terms';

let latest: { stamp: string; ontology: Ontology } | undefined;

/** The reference's own, else that of any registered one: it does not depend on the genome. Empty if there is none. */
export async function loadOntology(home: string, reference?: Reference): Promise<Ontology> {
  const holder = reference?.sources.some(isOntology)
    ? reference
    : (await listReferences(home)).find(({ sources }) => sources.some(isOntology));
  const sources = holder?.sources.filter(isOntology) ?? [];
  const stamp = await stampName(sources.map(({ path }) => path));
  if (latest?.stamp === stamp) return latest.ontology;
  const ontology = new Ontology((await loadTable(sources, 'hpo_terms', readOntology, home)) ?? []);
  latest = { stamp, ontology };
  return ontology;
}

/** Those that it was linked to. Failing that, the term that its name is, by id or in words. */
export function termsOf({ name, terms }: { name: string; terms: string[] }, ontology: Ontology): string[] {
  if (terms.length > 0) return terms;
  const id = ontology.named(name)?.id;
  return name.toUpperCase().match(/\bHP:\d{7}\b/g) ?? (id ? [id] : []);
}

export interface SamplePhenotype {
  name: string;
  /** Empty where it is linked to none. A term's `name` is null where the ontology lacks it. */
  terms: { id: string; name: string | null }[];
  isAbsent: boolean;
}

/** A sample's phenotypes, observed and absent, with their HPO terms. */
export async function loadSampleTerms(
  db: Database,
  sampleId: number,
  ontology: Ontology,
): Promise<SamplePhenotype[]> {
  const rows = await db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'phenotype_id')
    .select(['name', 'terms', 'is_absent'])
    .where('sample_id', '=', sampleId)
    .orderBy('folded')
    .execute();
  return rows.map(({ name, terms, is_absent }) => ({
    name,
    terms: termsOf({ name, terms: fromJson(terms) }, ontology).map((id) => ({
      id,
      name: ontology.term(id)?.name ?? null,
    })),
    isAbsent: is_absent === 1,
  }));
}
