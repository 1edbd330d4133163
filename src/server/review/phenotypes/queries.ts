import { sql, type SelectQueryBuilder } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { phenotypes } from '../../../core/contract/phenotypes.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import { listsOf } from '../../laboratory/samples/phenotype-lists.js';
import { contains, fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { PhenotypeRow } from './change.js';
import { loadOntology } from './hpo.js';

export type CountedPhenotype = PhenotypeRow & { samples_count: number };

/** Those of the caller's lists and of the samples that they see. */
export function visiblePhenotypes(
  context: Scope,
): SelectQueryBuilder<Tables, 'phenotypes', CountedPhenotype> {
  const samples = visibleSamples(context).select('samples.id');
  const count = sql<number>`(select count(*) from sample_phenotypes where phenotype_id = phenotypes.id and sample_id in ${samples})`;
  const { db, caller } = context;
  const listed = db
    .selectFrom('phenotypes')
    .selectAll()
    .select(count.as('samples_count'))
    .where('is_retired', '=', 0);
  if (caller.role === 'admin') return listed;
  const ofSamples = db
    .selectFrom('sample_phenotypes')
    .select('phenotype_id')
    .where('sample_id', 'in', samples);
  return listed.where((eb) => eb.or([eb('list', 'in', listsOf(caller)), eb('id', 'in', ofSamples)]));
}

export async function requirePhenotype(context: Scope, id: number): Promise<CountedPhenotype> {
  const row = await visiblePhenotypes(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:phenotype.notFound', id);
  return row;
}

export function listPhenotypes(
  context: Scope,
  input: ParsedInputOf<typeof phenotypes.list>,
): Promise<PageOfRows<CountedPhenotype>> {
  const { search } = input;
  let query = visiblePhenotypes(context);
  if (search)
    query = query.where((eb) =>
      eb.or([
        contains('folded', search),
        ...(/^HP:\d+$/i.test(search) ? [contains('terms', search.slice(2))] : []),
      ]),
    );
  return fetchPage(query, input, {
    id: 'id',
    name: 'folded',
    samples_count: 'samples_count',
  });
}

const MAX_TERMS_FOUND = 30;

export async function searchTerms(
  { config }: Pick<Services, 'config'>,
  { search }: ParsedInputOf<typeof phenotypes.terms>,
): Promise<ReplyOf<typeof phenotypes.terms>> {
  const ontology = await loadOntology(config.home);
  const found = ontology.search(search);
  const results = found.slice(0, MAX_TERMS_FOUND).map(({ id, name, synonyms }) => ({ id, name, synonyms }));
  return { count: found.length, results, is_loaded: !ontology.isEmpty };
}
