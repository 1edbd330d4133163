import { presets, type Preset } from '../../../core/contract/presets.js';
import type { Sample } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { toText } from '../../../core/sdk/transport.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import type { Actions } from '../../components/ActionMenu.js';
import { download, saveBlob } from '../../components/download.js';
import { deletion, openForm } from '../../components/form-dialog.js';

export interface Asked {
  filter: string;
  ordering: string[] | undefined;
}

/** A clipboard cannot hold a genome. */
const MAX_COPIED_ROWS = 200_000;

/** As the server writes a table: text stays one cell, and never begins as a spreadsheet's formula does. */
function pageText(rows: VariantRow[], columns: string[]): string {
  const cell = (value: unknown) =>
    typeof value === 'string'
      ? plainText(value).replace(/^[=+\-@"](?=.)/, "'$&")
      : (JSON.stringify(value ?? undefined) ?? '');
  return [columns, ...rows.map((row) => columns.map((key) => cell(row[key as keyof VariantRow])))]
    .map((cells) => `${cells.join('\t')}\n`)
    .join('');
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new InputError('variants:export.copyFailed');
  }
  toast.success(t('variants:export.copied'));
}

export function exportActions(
  sample: Sample,
  asked: Asked,
  shown: string[],
  page: { results: VariantRow[]; count: number },
): Actions {
  const columns = [
    ...new Set([
      'chrom',
      'pos',
      'ref',
      'alt',
      ...shown,
      ...(shown.includes('hz') ? ['filter'] : []),
      'not_loaded',
    ]),
  ];
  const selection = { sample_id: sample.id, ...asked };
  const name = `${sample.name}.variants.txt`;
  const whole = () => api.variants.download({ ...selection, columns });
  const copyWhole = async () => {
    if (page.count > MAX_COPIED_ROWS)
      throw new InputError('variants:export.tooMany', { limit: MAX_COPIED_ROWS });
    await copy(await toText((await whole()).body));
  };
  return [
    { label: t('variants:export.pageCopy'), run: () => copy(pageText(page.results, columns)) },
    {
      label: t('variants:export.pageFile'),
      run: () => saveBlob(new Blob([pageText(page.results, columns)]), name),
    },
    { label: t('variants:export.tableCopy'), run: copyWhole },
    {
      label: t('variants:export.tableFile'),
      run: () => download(whole().then((file) => ({ ...file, name }))),
    },
    { label: t('variants:export.everyColumn'), run: () => download(api.variants.download(selection)) },
  ];
}

export function presetActions(
  { type_vc }: Sample,
  { filter, ordering = [] }: Asked,
  own: Preset | undefined,
): Actions {
  const fields = [
    { name: 'name', label: t('core:field.name') },
    { name: 'filter', label: t('variants:filter'), type: 'multiline' as const },
    { name: 'public', label: t('web:isPublic'), type: 'switch' as const },
  ];
  const id = own?.can_edit ? own.id : null;
  return [
    {
      label: t('variants:presets.save'),
      run: () =>
        openForm({
          fields,
          schema: presets.create.input,
          given: { type_vc, ordering },
          title: t('variants:presets.save'),
          initial: { filter },
          submit: (input) => api.presets.create(input),
        }),
    },
    own &&
      id !== null && {
        label: t('web:edit'),
        run: () =>
          openForm({
            fields,
            schema: presets.update.input,
            given: { id },
            title: own.name,
            initial: own,
            // The table's order goes into the preset.
            prepare: (values) => ({ ...values, ordering }),
            seen: { ordering: own.ordering },
            submit: (input) => api.presets.update(input),
          }),
      },
    own && id !== null && deletion(own.name, () => api.presets.remove({ id })),
  ];
}
