import {
  EXPORT_CONTENTS,
  EXPORT_FORMATS,
  type Export,
  type ExportContent,
  type ExportFormat,
} from '../../core/contract/exports.js';
import { VaryaError } from '../../core/errors.js';
import { waitForTask } from '../../core/sdk/polling.js';
import type { Connected } from '../connect.js';
import { byName, requireListed, requireProject, requireSamples } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { saveAs } from '../output/save.js';
import { printDone, printPages, printRecord } from '../output/table.js';
import { list, LISTING, oneOf, verb, type Listing } from '../verb.js';

const FIELDS: Field<Export>[] = [
  'id',
  'name',
  'content',
  { key: 'status', words: 'core:task.' },
  'size',
  'created',
];

const requireExport = ({ api }: Connected, given: string) =>
  requireListed('export', given, api.exports.list, byName);

async function saveExport(
  connected: Connected,
  { id, task }: Export,
  out: string | undefined,
): Promise<void> {
  const { api, client, signal } = connected;
  const { error } = await waitForTask(client, task, signal);
  if (error) throw new VaryaError('core:error.verbatim', { text: error.detail });
  await saveAs(connected, await api.exports.download({ id }, { signal }), out);
}

interface Request {
  content: ExportContent;
  samples: string[];
  project?: string;
  format?: ExportFormat;
  filter?: string;
  variantColumns?: string[];
  out?: string;
}

export const verbs = {
  list: verb<Listing>(LISTING, (connected, { search }) =>
    printPages(
      connected,
      (page) => connected.api.exports.list({ ...page, search, ordering: 'id' }),
      fields(connected, FIELDS),
    ),
  ),

  create: verb<Request>(
    [
      oneOf('<content>', EXPORT_CONTENTS),
      '[samples...]',
      '--project <name>',
      oneOf('--format <format>', EXPORT_FORMATS),
      '--filter <expression>',
      list('--variant-columns <columns>'),
      '-o, --out <path>',
    ],
    async (connected, { samples, project, out, variantColumns, ...request }) => {
      const scope =
        samples.length === 0 && project !== undefined
          ? { project_ids: [(await requireProject(connected, project)).id] }
          : { sample_ids: (await requireSamples(connected, samples, project)).map(({ id }) => id) };
      const made = await connected.api.exports.create({ ...request, ...scope, columns: variantColumns });
      if (out === undefined) printRecord(connected, made, fields(connected, FIELDS));
      else await saveExport(connected, made, out);
    },
  ),

  save: verb<{ export: string; out?: string }>(['<export>', '-o, --out <path>'], async (connected, given) =>
    saveExport(connected, await requireExport(connected, given.export), given.out),
  ),

  delete: verb<{ export: string }>(['<export>'], async (connected, given) => {
    const { id, name } = await requireExport(connected, given.export);
    await connected.api.exports.remove({ id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
