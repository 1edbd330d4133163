import { isDeepStrictEqual } from 'node:util';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { geneLists, ListedGene } from '../../../core/contract/gene-lists.js';
import { InputError } from '../../../core/errors.js';
import { authorOf, mayEdit } from '../../laboratory/accounts/authorship.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { fold, toBit, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { namesGenes, readGiven } from '../../results/genes/given.js';
import { requireList, requireVersion, type ListRow } from './access.js';
import { symbolsOf } from './queries.js';
import { geneListView } from './views.js';

async function requireEditable(context: Pick<Context, 'caller' | 'db'>, id: number): Promise<ListRow> {
  const list = await requireList(context, id);
  if (!mayEdit(context, list)) throw new InputError('review:ownerOnly', { name: list.name });
  return list;
}

async function addVersion(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  list_id: number,
  version: number,
  genes: ListedGene[],
): Promise<void> {
  const row = { list_id, version, genes: toJson(genes), genes_count: genes.length, created: now(context) };
  await context.db
    .insertInto('gene_list_versions')
    .values({ ...row, author: await authorOf(context) })
    .execute();
}

function saving<Result>(
  context: Context,
  name: string,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  return runChange(context, (context) => work(context)).catch((error: unknown) => {
    throw isUniqueViolation(error) ? fieldError('name', 'review:nameTaken', { name }) : error;
  });
}

const sortedSymbols = (genes: ListedGene[]) => [...symbolsOf(genes)].sort();

export async function createGeneList(
  context: Context,
  { name, comment, ...input }: ParsedInputOf<typeof geneLists.create>,
): Promise<ReplyOf<typeof geneLists.create>> {
  const { entries, warnings } = await readGiven(context, input);
  return saving(context, name, async (context) => {
    const { id } = await context.db
      .insertInto('gene_lists')
      .values({
        owner_id: context.caller.id,
        name,
        folded: fold(name),
        comment,
        is_public: toBit(input.public),
        version: 1,
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    await addVersion(context, id, 1, entries);
    return geneListView(context, id, warnings);
  });
}

export async function updateGeneList(
  context: Context,
  { id, was, ...input }: ParsedInputOf<typeof geneLists.update>,
): Promise<ReplyOf<typeof geneLists.update>> {
  const old = await requireEditable(context, id);
  const given = namesGenes(input) ? await readGiven(context, input) : undefined;
  return saving(context, input.name ?? old.name, async (context) => {
    const update = () => context.db.updateTable('gene_lists').where('id', '=', id);
    // Writing first makes another editor wait, so that two cannot take one version number.
    await update()
      .set((eb) => ({ name: eb.ref('name') }))
      .execute();
    const list = await requireEditable(context, id);
    const { genes } = await requireVersion(context, list);
    const current = {
      name: list.name,
      comment: list.comment,
      public: list.is_public === 1,
      genes: sortedSymbols(genes),
    };
    const edits = {
      name: input.name,
      comment: input.comment,
      public: input.public,
      genes: given && sortedSymbols(given.entries),
    };
    // The order of the genes is no difference.
    requireNoConflict(
      current,
      edits,
      Array.isArray(was?.genes) ? { ...was, genes: was.genes.toSorted() } : was,
    );
    const { name = current.name, comment = current.comment, public: isPublic = current.public } = edits;
    await update()
      .set({ name, folded: fold(name), comment, is_public: toBit(isPublic) })
      .execute();
    if (given && !isDeepStrictEqual(symbolsOf(given.entries), symbolsOf(genes))) {
      await addVersion(context, id, list.version + 1, given.entries);
      await update()
        .set({ version: list.version + 1 })
        .execute();
    }
    return geneListView(context, id, given?.warnings);
  });
}

export async function removeGeneList(
  context: Pick<Context, 'caller' | 'db'>,
  { id }: ParsedInputOf<typeof geneLists.remove>,
): Promise<ReplyOf<typeof geneLists.remove>> {
  await context.db
    .deleteFrom('gene_lists')
    .where('id', '=', (await requireEditable(context, id)).id)
    .execute();
  return {};
}
