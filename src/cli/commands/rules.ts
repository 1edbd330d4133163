import { basename } from 'node:path';
import { MAX_RULE_FILE_CHARACTERS, type ListedRuleSet } from '../../core/contract/rule-sets.js';
import { InputError } from '../../core/errors.js';
import { wordListedRuleSet } from '../../core/format/rule-sets.js';
import type { Connected } from '../connect.js';
import { fields } from '../output/fields.js';
import { printDone, printTable } from '../output/table.js';
import { COLUMNS, verb } from '../verb.js';

const listed = async ({ api }: Connected): Promise<ListedRuleSet[]> => (await api.ruleSets.list()).results;

async function readRuleFile(file: string): Promise<string> {
  const { readLines } = await import('../../genomics/decoding/lines.js');
  let text = '';
  for await (const { lines } of readLines({ path: file, name: file })) {
    text += lines.map((line) => `${line}\n`).join('');
    if (text.length > MAX_RULE_FILE_CHARACTERS) throw new InputError('rules:notJson', { file });
  }
  return text;
}

export const verbs = {
  list: verb([COLUMNS], async (connected) => {
    const { t, language, options } = connected;
    const sets = await listed(connected);
    if (options.json) return connected.print(JSON.stringify(sets, null, 2));
    const labelled = (['genes', 'name', 'origin'] as const).map((key) => ({
      key,
      label: t(`rules:column.${key}`),
    }));
    printTable(
      connected,
      sets.map((set) => ({ id: set.id, ...wordListedRuleSet(set, language) })),
      fields(connected, ['id', ...labelled]),
    );
  }),

  show: verb<{ gene: string }>(['<gene>'], async (connected, { gene }) => {
    const set = (await listed(connected)).find(({ genes }) =>
      genes.some((each) => each.toUpperCase() === gene.toUpperCase()),
    );
    if (!set) throw new InputError('commands/rules:general', { gene });
    connected.print(JSON.stringify(set.rules, null, 2));
  }),

  add: verb<{ file: string }>(['<file>'], async (connected, { file }) => {
    const text = await readRuleFile(file);
    const set = await connected.api.ruleSets.create({ name: basename(file), text });
    printDone(connected, set, connected.t('rules:added', { name: set.name, genes: set.genes.join(', ') }));
  }),

  delete: verb<{ set: string }>(['<set>'], async (connected, { set }) => {
    const own = (await listed(connected)).find(
      ({ id, name }) => id !== null && [String(id), name].includes(set),
    );
    if (!own?.id) throw new InputError('rules:notFound', { id: set });
    await connected.api.ruleSets.remove({ id: own.id });
    printDone(connected, { id: own.id }, connected.t('cli:done.deleted', { name: own.name }));
  }),
};
