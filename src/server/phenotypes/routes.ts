import { sql } from 'kysely';
import type { Phenotype, phenotypes } from '../../core/contract/phenotypes.js';
import { InputError } from '../../core/errors.js';
import { isUniqueViolation } from '../database/open.js';
import { contains, fetchPage, only } from '../database/paging.js';
import { fold, fromJson, toJson, type Json } from '../database/values.js';
import { fieldError, HttpError, notFound } from '../http/errors.js';
import type { Context, Handlers } from '../http/handler.js';
import { accessibleProjects } from '../projects/access.js';
import { visibleSamples } from '../samples/access.js';
import { now } from '../services.js';
import { loadOntology, termsOf } from './hpo.js';

const MAX_TERMS_FOUND = 30;

function counted(context: Context) {
  const samples = visibleSamples(context).select('samples.id');
  const count = sql<number>`(select count(*) from sample_phenotypes where phenotype_id = phenotypes.id and sample_id in ${samples})`;
  return context.db.selectFrom('phenotypes').selectAll().select(count.as('samples_count'));
}

async function toViews(
  { config }: Context,
  rows: { id: number; name: string; terms: Json<string[]>; samples_count: number }[],
): Promise<Phenotype[]> {
  const ontology = await loadOntology(config.home);
  return rows.map(({ id, name, terms, samples_count }) => ({
    ...{ id, name, samples_count },
    terms: termsOf({ name, terms: fromJson(terms) }, ontology).map((term) => ({
      id: term,
      name: ontology.term(term)?.name ?? null,
    })),
  }));
}

async function requirePhenotype(context: Context, id: number) {
  const row = await counted(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:phenotype.notFound', id);
  return row;
}

/** The list is the whole laboratory's, but nobody may change what another person's patients are said to have. */
async function requireEditable(context: Context, id: number) {
  const row = await requirePhenotype(context, id);
  const others = await context.db
    .selectFrom('sample_phenotypes')
    .innerJoin('samples', 'samples.id', 'sample_id')
    .select('sample_id')
    .where('phenotype_id', '=', id)
    .where('project_id', 'not in', accessibleProjects(context).select('projects.id'))
    .executeTakeFirst();
  if (others) throw new InputError('review:phenotype.usedByOthers', { name: row.name });
  return row;
}

/** A term that it already has may stay, though the ontology has since lost it. */
async function columnsOf({ config }: Context, name: string, terms: string[], kept: string[] = []) {
  const ontology = await loadOntology(config.home);
  const term = ontology.isEmpty ? undefined : terms.find((id) => !kept.includes(id) && !ontology.term(id));
  if (term) throw fieldError('terms', 'review:phenotype.unknownTerm', { term });
  return { name, folded: fold(name), terms: toJson([...new Set(terms)]) };
}

const explainClash = (name: string) => (error: unknown) => {
  throw isUniqueViolation(error) ? fieldError('name', 'review:nameTaken', { name }) : error;
};

const viewOf = async (context: Context, id: number) =>
  only(await toViews(context, [await requirePhenotype(context, id)]));

export const phenotypeRoutes: Handlers<typeof phenotypes> = {
  async list(context, input) {
    const { search } = input;
    let query = counted(context);
    if (search)
      query = query.where((eb) =>
        eb.or([
          contains('folded', search),
          ...(/^HP:\d+$/i.test(search) ? [contains('terms', search.slice(2))] : []),
        ]),
      );
    const { count, rows } = await fetchPage(query, input, {
      id: 'id',
      name: 'folded',
      samples_count: 'samples_count',
    });
    return { count, results: await toViews(context, rows) };
  },

  async create(context, { name, terms }) {
    const values = { ...(await columnsOf(context, name, terms)), created: now(context) };
    const insert = context.db.insertInto('phenotypes').values(values).returning('id');
    return viewOf(context, (await insert.executeTakeFirstOrThrow().catch(explainClash(name))).id);
  },

  async update(context, { id, name, terms }) {
    const old = await requireEditable(context, id);
    const values = await columnsOf(
      context,
      name ?? old.name,
      terms ?? fromJson(old.terms),
      fromJson(old.terms),
    );
    await context.db
      .updateTable('phenotypes')
      .set(values)
      .where('id', '=', id)
      .execute()
      .catch(explainClash(values.name));
    return viewOf(context, id);
  },

  async remove(context, { id, detach }) {
    const { name, samples_count: samples } = await requireEditable(context, id);
    if (samples > 0 && !detach) throw new HttpError(409, 'review:phenotype.inUse', { name, samples });
    await context.db.deleteFrom('phenotypes').where('id', '=', id).execute();
    return {};
  },

  async terms({ config }, { search }) {
    const ontology = await loadOntology(config.home);
    const found = ontology.search(search);
    const results = found.slice(0, MAX_TERMS_FOUND).map(({ id, name, synonyms }) => ({ id, name, synonyms }));
    return { count: found.length, results, is_loaded: !ontology.isEmpty };
  },
};
