import { isDeepStrictEqual } from 'node:util';
import type {
  GeneList,
  geneLists,
  GeneListWithGenes,
  ListedGene,
} from '../../../core/contract/gene-lists.js';
import { InputError } from '../../../core/errors.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { authorOf, mayEdit } from '../../laboratory/accounts/authorship.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { fold, fromJson, toBit, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { namesGenes, readGiven, symbolWarnings } from '../../results/genes/given.js';
import { requireList, requireVersion, visibleLists, type ListRow } from './access.js';

function summaryOf(
  context: Context,
  row: ListRow & { genes_count: number; author: string; created: string },
): GeneList {
  const { id, name, version, comment, genes_count, author, created: updated } = row;
  return {
    id,
    name,
    version,
    comment,
    genes_count,
    author,
    updated,
    public: row.is_public === 1,
    is_own: row.owner_id === context.caller.id,
    can_edit: mayEdit(context, row),
  };
}

function genesView({ language }: Context, entries: ListedGene[], warnings: Message[]) {
  return {
    genes: entries.map(({ symbol }) => symbol),
    entries,
    warnings: [...warnings, ...symbolWarnings(entries)].map((warning) => translate(language, warning)),
  };
}

async function wholeView(
  context: Context,
  id: number,
  warnings: Message[] = [],
  version?: number,
): Promise<GeneListWithGenes> {
  const list = await requireList(context, id);
  const { genes, ...facts } = await requireVersion(context, list, version);
  return {
    ...summaryOf(context, { ...list, ...facts, genes_count: genes.length }),
    ...genesView(context, genes, warnings),
  };
}

async function requireEditable(context: Context, id: number): Promise<ListRow> {
  const list = await requireList(context, id);
  if (!mayEdit(context, list)) throw new InputError('review:ownerOnly', { name: list.name });
  return list;
}

async function addVersion(
  context: Context,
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

const symbolsOf = (genes: ListedGene[]) => new Set(genes.map(({ symbol }) => symbol));
const sortedSymbols = (genes: ListedGene[]) => [...symbolsOf(genes)].sort();

export const geneListRoutes: Handlers<typeof geneLists> = {
  async list(context, input) {
    let query = visibleLists(context)
      .innerJoin('gene_list_versions as latest', (join) =>
        join.onRef('latest.list_id', '=', 'gene_lists.id').onRef('latest.version', '=', 'gene_lists.version'),
      )
      .selectAll('gene_lists')
      .select(['genes_count', 'author', 'created']);
    if (input.search) query = query.where(contains('folded', input.search));
    const sortBy = { id: 'id', name: 'folded', genes_count: 'genes_count', updated: 'created' } as const;
    const { count, rows } = await fetchPage(query, input, sortBy);
    return { count, results: rows.map((row) => summaryOf(context, row)) };
  },

  get: (context, { id, version }) => wholeView(context, id, [], version),

  async versions(context, { id }) {
    await requireList(context, id);
    const rows = await context.db
      .selectFrom('gene_list_versions')
      .selectAll()
      .where('list_id', '=', id)
      .orderBy('version')
      .execute();
    let before = new Set<string>();
    const results = rows.map(({ version, created, author, genes_count, genes }) => {
      const earlier = before;
      const later = (before = symbolsOf(fromJson(genes)));
      const added = [...later].filter((symbol) => !earlier.has(symbol));
      return {
        version,
        created,
        author,
        genes_count,
        added,
        removed: [...earlier].filter((symbol) => !later.has(symbol)),
      };
    });
    return { count: results.length, results: results.reverse() };
  },

  async check(context, input) {
    const { entries, warnings } = await readGiven(context, input);
    return genesView(context, entries, warnings);
  },

  async create(context, { name, comment, ...input }) {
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
      return wholeView(context, id, warnings);
    });
  },

  async update(context, { id, was, ...input }) {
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
      return wholeView(context, id, given?.warnings);
    });
  },

  async remove(context, { id }) {
    await context.db
      .deleteFrom('gene_lists')
      .where('id', '=', (await requireEditable(context, id)).id)
      .execute();
    return {};
  },
};
