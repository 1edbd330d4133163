import { wasOf } from '../../core/contract/edits.js';
import type { HpoTerm, Phenotype } from '../../core/contract/phenotypes.js';
import { InputError } from '../../core/errors.js';
import type { Connected } from '../connect.js';
import { byName, requireListed } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printPages, printRecord, printTable } from '../output/table.js';
import { COLUMNS, list, LISTING, verb, type Listing } from '../verb.js';

const FIELDS: Field<Phenotype>[] = [
  'id',
  'name',
  { key: 'terms', value: ({ terms }) => terms.map(({ id }) => id) },
  'samples_count',
];
const TERMS = list('--terms <ids>');

const requirePhenotype = ({ api }: Connected, given: string) =>
  requireListed('phenotype', given, api.phenotypes.list, byName);

export const verbs = {
  list: verb<Listing>(LISTING, (connected, { search }) =>
    printPages(
      connected,
      (page) => connected.api.phenotypes.list({ ...page, search, ordering: 'id' }),
      fields(connected, FIELDS),
    ),
  ),

  terms: verb<{ text: string }>(['<text>', COLUMNS], async (connected, { text }) => {
    const { results, is_loaded } = await connected.api.phenotypes.terms({ search: text });
    if (!is_loaded) throw new InputError('commands/phenotypes:terms.notLoaded');
    printTable(connected, results, fields<HpoTerm>(connected, ['id', 'name']));
  }),

  create: verb<{ name: string; terms?: string[] }>(['<name>', TERMS], async (connected, given) =>
    printRecord(connected, await connected.api.phenotypes.create(given), fields(connected, FIELDS)),
  ),

  edit: verb<{ phenotype: string; name?: string; terms?: string[] }>(
    ['<phenotype>', '--name <name>', TERMS],
    async (connected, { phenotype, ...edits }) => {
      const { id, name, terms } = await requirePhenotype(connected, phenotype);
      const was = wasOf({ name, terms: terms.map((term) => term.id) }, edits);
      printRecord(
        connected,
        await connected.api.phenotypes.update({ ...edits, id, was }),
        fields(connected, FIELDS),
      );
    },
  ),

  delete: verb<{ phenotype: string; detach?: boolean }>(
    ['<phenotype>', '--detach'],
    async (connected, { phenotype, detach }) => {
      const { id, name } = await requirePhenotype(connected, phenotype);
      await connected.api.phenotypes.remove({ id, detach });
      printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
    },
  ),
};
