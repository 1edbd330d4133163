import { wasOf } from '../../core/contract/edits.js';
import { MUTATION_TYPES, type MutationType } from '../../core/analysis/kinds.js';
import type { Preset } from '../../core/contract/presets.js';
import { InputError } from '../../core/errors.js';
import type { Connected } from '../connect.js';
import { requirePreset } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printRecord, printTable } from '../output/table.js';
import { COLUMNS, list, oneOf, verb } from '../verb.js';

const BRIEF: Field<Preset>[] = ['id', 'slug', 'name', { key: 'type_vc', words: 'core:type.' }, 'public'];
const SHAPE = [list('--sort <columns>'), '--public'];

interface Shape {
  sort?: string[];
  public?: boolean;
}

const show = (connected: Connected, preset: Preset) =>
  printRecord(connected, preset, fields(connected, [...BRIEF, 'filter', 'ordering']));

async function savedPreset(connected: Connected, given: string): Promise<Preset & { id: number }> {
  const preset = await requirePreset(connected, given);
  const { id, name } = preset;
  if (id === null) throw new InputError('commands/presets:builtIn', { name });
  return { ...preset, id };
}

export const verbs = {
  list: verb<{ type?: MutationType }>(
    [oneOf('--type <type>', MUTATION_TYPES), COLUMNS],
    async (connected, { type }) =>
      printTable(
        connected,
        (await connected.api.presets.list({ type_vc: type })).results,
        fields(connected, BRIEF),
      ),
  ),

  show: verb<{ preset: string }>(['<preset>', COLUMNS], async (connected, { preset }) =>
    show(connected, await requirePreset(connected, preset)),
  ),

  create: verb<Shape & { name: string; filter: string; type: MutationType }>(
    ['<name>', '<filter>', oneOf('--type <type>', MUTATION_TYPES, 'germ'), ...SHAPE],
    async (connected, { type, sort, ...rest }) =>
      show(connected, await connected.api.presets.create({ ...rest, type_vc: type, ordering: sort })),
  ),

  edit: verb<Shape & { preset: string; name?: string; filter?: string }>(
    ['<preset>', '--name <name>', '--filter <expression>', ...SHAPE],
    async (connected, { preset, sort, ...rest }) => {
      const seen = await savedPreset(connected, preset);
      const edits = { ...rest, ordering: sort };
      show(connected, await connected.api.presets.update({ ...edits, id: seen.id, was: wasOf(seen, edits) }));
    },
  ),

  delete: verb<{ preset: string }>(['<preset>'], async (connected, { preset }) => {
    const { id, name } = await savedPreset(connected, preset);
    await connected.api.presets.remove({ id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
