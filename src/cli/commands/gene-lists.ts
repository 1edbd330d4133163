import { wasOf } from '../../core/contract/edits.js';
import type { GeneList, GeneListWithGenes, ListedGene } from '../../core/contract/gene-lists.js';
import { positive } from '../arguments.js';
import { attach } from '../attach.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { requireGeneList, requireProject } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printPages, printRecord, printTable } from '../output/table.js';
import { COLUMNS, LISTING, verb, type Listing } from '../verb.js';

const FIELDS: Field<GeneList>[] = ['id', 'name', 'version', 'genes_count', 'public', 'updated'];
const CONTENT = [
  '[genes...]',
  '--from <file>',
  '--green-only',
  '--project <name>',
  '--comment <text>',
  '--public',
];

interface Content {
  genes: string[];
  from?: string;
  greenOnly?: boolean;
  project?: string;
  comment?: string;
  public?: boolean;
}

async function contentOf(connected: Connected, given: Content) {
  return {
    text: given.genes.length > 0 ? given.genes.join('\n') : undefined,
    file: given.from === undefined ? undefined : await attach(connected, given.from, 'table'),
    green_only: given.greenOnly,
    project_id: given.project === undefined ? undefined : (await requireProject(connected, given.project)).id,
    comment: given.comment,
    public: given.public,
  };
}

function showSaved(connected: Connected, list: GeneListWithGenes): void {
  list.warnings.forEach(connected.say);
  printRecord(connected, list, fields(connected, FIELDS));
}

export const verbs = {
  list: verb<Listing>(LISTING, (connected, { search }) =>
    printPages(
      connected,
      (page) => connected.api.geneLists.list({ ...page, search, ordering: 'id' }),
      fields(connected, FIELDS),
    ),
  ),

  show: verb<{ list: string; at?: number }>(
    ['<list>', { usage: '--at <version>', parse: positive }, COLUMNS],
    async (connected, { list, at }) => {
      const { entries } = await connected.api.geneLists.get({
        id: (await requireGeneList(connected, list)).id,
        version: at,
      });
      printTable(connected, entries, fields<ListedGene>(connected, ['symbol', 'hgnc_id', 'given', 'status']));
    },
  ),

  create: verb<Content & { name: string }>(['<name>', ...CONTENT], async (connected, given) =>
    showSaved(
      connected,
      await connected.api.geneLists.create({ ...(await contentOf(connected, given)), name: given.name }),
    ),
  ),

  edit: verb<Content & { list: string; name?: string }>(
    ['<list>', ...CONTENT, '--name <name>'],
    async (connected, given) => {
      const { id } = await requireGeneList(connected, given.list);
      const seen = await connected.api.geneLists.get({ id });
      const edits = { ...(await contentOf(connected, given)), name: given.name };
      const was = { ...wasOf(seen, edits), genes: seen.genes };
      showSaved(connected, await connected.api.geneLists.update({ ...edits, id, was }));
    },
  ),

  delete: verb<{ list: string }>(['<list>'], async (connected, { list }) => {
    const { id, name } = await requireGeneList(connected, list);
    await requireConsent(connected, connected.t('cli:confirm.delete', { name }));
    await connected.api.geneLists.remove({ id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
