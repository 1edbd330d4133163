import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { phenotypes } from '../../../core/contract/phenotypes.js';
import type { Ontology } from '../../../genomics/phenotype/ontology.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { listsOf, namedIn } from '../../laboratory/samples/phenotype-lists.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { only } from '../../platform/database/paging.js';
import { fromJson, toJson, type Json } from '../../platform/database/values.js';
import { fieldError, HttpError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireOwnList, spareClosedSamples } from './change.js';
import { loadOntology, termsOf } from './hpo.js';
import { requirePhenotype, visiblePhenotypes } from './queries.js';
import { phenotypeView, phenotypeViews } from './views.js';

/** In a transaction: makes others who would change it wait until this one ends. */
async function lockOwnPhenotype(context: Scope, id: number) {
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

export async function createPhenotype(
  context: Scope & Pick<Services, 'clock' | 'config'>,
  { name, terms }: ParsedInputOf<typeof phenotypes.create>,
): Promise<ReplyOf<typeof phenotypes.create>> {
  const values = {
    ...namedIn(listsOf(context.caller)[0], name),
    terms: checkedTerms(await loadOntology(context.config.home), terms),
    created: now(context),
  };
  const insert = context.db.insertInto('phenotypes').values(values).returning('id');
  return phenotypeView(context, (await insert.executeTakeFirstOrThrow().catch(explainClash(name))).id);
}

export async function updatePhenotype(
  context: Scope & Pick<Services, 'config'>,
  { id, was, ...edits }: ParsedInputOf<typeof phenotypes.update>,
): Promise<ReplyOf<typeof phenotypes.update>> {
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
    const left = await visiblePhenotypes(context).where('id', '=', id).executeTakeFirst();
    return left ?? { id, name, terms, samples_count: 0 };
  });
  return only(await phenotypeViews(context, [saved]));
}

export function removePhenotype(
  context: Scope,
  { id, detach }: ParsedInputOf<typeof phenotypes.remove>,
): Promise<ReplyOf<typeof phenotypes.remove>> {
  return runChange(context, async (context) => {
    const { db } = context;
    const phenotype = await lockOwnPhenotype(context, id);
    const samples = await spareClosedSamples(context, phenotype);
    if (samples > 0 && !detach)
      throw new HttpError(409, 'review:phenotype.inUse', { name: phenotype.name, samples });
    await db.deleteFrom('phenotypes').where('id', '=', id).execute();
    return {};
  });
}
