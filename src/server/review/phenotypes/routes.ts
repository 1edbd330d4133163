import { sql } from 'kysely';
import type { Phenotype, phenotypes } from '../../../core/contract/phenotypes.js';
import type { Ontology } from '../../../genomics/phenotype/ontology.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import { listsOf, namedIn } from '../../laboratory/samples/phenotype-lists.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { contains, fetchPage, only } from '../../platform/database/paging.js';
import { fromJson, toJson, type Json } from '../../platform/database/values.js';
import { fieldError, HttpError, notFound } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireOwnList, spareClosedSamples } from './change.js';
import { loadOntology, termsOf } from './hpo.js';

const MAX_TERMS_FOUND = 30;

/** Those of the caller's lists and of the samples that they see. */
function counted(context: Context) {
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

async function toViews(
  { config }: Context,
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

async function requirePhenotype(context: Context, id: number) {
  const row = await counted(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:phenotype.notFound', id);
  return row;
}

/** In a transaction: makes others who would change it wait until this one ends. */
async function lockOwnPhenotype(context: Context, id: number) {
  await context.db
    .updateTable('phenotypes')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  const row = await requirePhenotype(context, id);
  requireOwnList(context, row);
  return row;
}

/** A term that it already has may stay, though the ontology has since lost it. */
function checkedTerms(ontology: Ontology, terms: string[], kept: string[] = []): Json<string[]> {
  const term = ontology.isEmpty ? undefined : terms.find((id) => !kept.includes(id) && !ontology.term(id));
  if (term) throw fieldError('terms', 'review:phenotype.unknownTerm', { term });
  return toJson([...new Set(terms)]);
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
    const values = {
      ...namedIn(listsOf(context.caller)[0], name),
      terms: checkedTerms(await loadOntology(context.config.home), terms),
      created: now(context),
    };
    const insert = context.db.insertInto('phenotypes').values(values).returning('id');
    return viewOf(context, (await insert.executeTakeFirstOrThrow().catch(explainClash(name))).id);
  },

  async update(context, { id, was, ...edits }) {
    const ontology = await loadOntology(context.config.home);
    const saved = await runChange(context, async (context) => {
      const { db } = context;
      const old = await lockOwnPhenotype(context, id);
      const linked = fromJson(old.terms);
      // The terms that a client is shown include the one that the name itself stands for.
      const shown = { name: old.name, terms: termsOf({ name: old.name, terms: linked }, ontology) };
      const changes = changedFields(shown, edits, was);
      if (Object.keys(changes).length === 0) return old;
      const name = changes.name ?? old.name;
      const terms = checkedTerms(ontology, changes.terms ?? linked, linked);
      await spareClosedSamples(context, old);
      await db
        .updateTable('phenotypes')
        .set({ ...namedIn(old.list, name), terms, is_from_sample: 0 })
        .where('id', '=', id)
        .execute()
        .catch(explainClash(name));
      const left = await counted(context).where('id', '=', id).executeTakeFirst();
      return left ?? { id, name, terms, samples_count: 0 };
    });
    return only(await toViews(context, [saved]));
  },

  remove: (context, { id, detach }) =>
    runChange(context, async (context) => {
      const { db } = context;
      const phenotype = await lockOwnPhenotype(context, id);
      const samples = await spareClosedSamples(context, phenotype);
      if (samples > 0 && !detach)
        throw new HttpError(409, 'review:phenotype.inUse', { name: phenotype.name, samples });
      await db.deleteFrom('phenotypes').where('id', '=', id).execute();
      return {};
    }),

  async terms({ config }, { search }) {
    const ontology = await loadOntology(config.home);
    const found = ontology.search(search);
    const results = found.slice(0, MAX_TERMS_FOUND).map(({ id, name, synonyms }) => ({ id, name, synonyms }));
    return { count: found.length, results, is_loaded: !ontology.isEmpty };
  },
};
