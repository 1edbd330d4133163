import type { Phenotype } from '../../../core/contract/phenotypes.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { only } from '../../platform/database/paging.js';
import { fromJson, type Json } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { loadOntology, termsOf } from './hpo.js';
import { requirePhenotype } from './queries.js';

export async function phenotypeViews(
  { config }: Pick<Services, 'config'>,
  rows: { id: number; name: string; terms: Json<string[]>; samples_count: number }[],
): Promise<Phenotype[]> {
  const ontology = await loadOntology(config.home);
  return rows.map(({ id, name, terms, samples_count }) => ({
    id,
    name,
    samples_count,
    terms: termsOf({ name, terms: fromJson(terms) }, ontology).map((term) => ({
      id: term,
      name: ontology.term(term)?.name ?? null,
    })),
  }));
}

export const phenotypeView = async (
  context: Scope & Pick<Services, 'config'>,
  id: number,
): Promise<Phenotype> => only(await phenotypeViews(context, [await requirePhenotype(context, id)]));
