import type { GeneList, GeneListWithGenes, ListedGene } from '../../../core/contract/gene-lists.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { mayEdit } from '../../laboratory/accounts/authorship.js';
import type { Context } from '../../platform/requests/handler.js';
import { symbolWarnings } from '../../results/genes/given.js';
import { requireList, requireVersion } from './access.js';
import type { LatestList } from './queries.js';

export function geneListSummary(context: Pick<Context, 'caller'>, row: LatestList): GeneList {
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

export function genesView(
  { language }: Pick<Context, 'language'>,
  entries: ListedGene[],
  warnings: Message[],
): Pick<GeneListWithGenes, 'genes' | 'entries' | 'warnings'> {
  return {
    genes: entries.map(({ symbol }) => symbol),
    entries,
    warnings: [...warnings, ...symbolWarnings(entries)].map((warning) => translate(language, warning)),
  };
}

export async function geneListView(
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  id: number,
  warnings: Message[] = [],
  version?: number,
): Promise<GeneListWithGenes> {
  const list = await requireList(context, id);
  const { genes, ...facts } = await requireVersion(context, list, version);
  return {
    ...geneListSummary(context, { ...list, ...facts, genes_count: genes.length }),
    ...genesView(context, genes, warnings),
  };
}
