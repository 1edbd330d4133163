import type { z } from 'zod';
import { wasOf } from '../../core/contract/edits.js';
import { panelFields, panels, type Panel } from '../../core/contract/panels.js';
import { readAssignments } from '../assignments.js';
import { attach } from '../attach.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { requirePanel } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printPages, printRecord } from '../output/table.js';
import { umiLayout, type UmiLayout } from '../umi-layout.js';
import { COLUMNS, LISTING, verb, type Listing, type Parameter } from '../verb.js';

const BRIEF: Field<Panel>[] = [
  'id',
  'slug',
  'name',
  { key: 'analysis_method', words: 'core:method.' },
  'regions',
  'bases',
];
const CHANGES: Parameter[] = [
  '[fields...]',
  '--primers <bed>',
  '--hotspots <bed>',
  { usage: '--umi <structure>', parse: (text, t) => umiLayout(t)(text) },
];

interface Changes {
  fields: string[];
  bed?: string;
  primers?: string;
  hotspots?: string;
  umi?: UmiLayout;
}

/** Under the names that `create` and `edit` take. */
function show(connected: Connected, panel: Panel): void {
  printRecord(
    connected,
    panel,
    fields(
      connected,
      Object.keys(panel).map((key) => ({ key, label: key })),
    ),
  );
}

async function changesOf(
  connected: Connected,
  { fields: words, bed, primers, hotspots, umi }: Changes,
  input: z.ZodObject,
  panel?: Panel,
) {
  const changes = readAssignments(words, input);
  for (const [field, path] of Object.entries({
    BEDFile: bed,
    primers_BEDFile: primers,
    hotspots_BEDFile: hotspots,
  }))
    if (path) changes[field] = await attach(connected, path, 'bed');
  if (umi) {
    const others = changes.preprocessing ?? panel?.preprocessing;
    changes.preprocessing = { ...others, readStructure: undefined, umi: undefined, ...umi };
  }
  return changes;
}

export const verbs = {
  list: verb<Listing>(LISTING, (connected, { search }) =>
    printPages(
      connected,
      (page) => connected.api.panels.list({ ...page, search, ordering: 'id' }),
      fields(connected, BRIEF),
    ),
  ),

  show: verb<{ panel: string }>(['<panel>', COLUMNS], async (connected, { panel }) =>
    show(connected, await requirePanel(connected, panel)),
  ),

  create: verb<Changes & { slug: string }>(
    ['<slug>', { usage: '--bed <file>', isRequired: true }, ...CHANGES],
    async (connected, given) => {
      const { BEDFile, ...changes } = await changesOf(connected, given, panels.create.input);
      const defaults = {
        slug: given.slug,
        name: given.slug,
        analysis_method: given.primers ? 'ampl' : 'zond',
      } as const;
      show(
        connected,
        await connected.api.panels.create({ ...defaults, ...changes, BEDFile: Number(BEDFile) }),
      );
    },
  ),

  edit: verb<Changes & { panel: string }>(
    ['<panel>', '--bed <file>', ...CHANGES],
    async (connected, given) => {
      const panel = await requirePanel(connected, given.panel);
      const edits = await changesOf(connected, given, panels.edit.input.omit({ id: true, was: true }), panel);
      const was = wasOf(panelFields(panel), edits);
      show(connected, await connected.api.panels.edit({ ...edits, id: panel.id, was }));
    },
  ),

  delete: verb<{ panel: string }>(['<panel>'], async (connected, given) => {
    const { id, name } = await requirePanel(connected, given.panel);
    await requireConsent(connected, connected.t('cli:confirm.delete', { name }));
    await connected.api.panels.remove({ id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
