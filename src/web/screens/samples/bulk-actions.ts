import type { BulkOutcome } from '../../../core/contract/common.js';
import { EXPORT_CONTENTS, exportJobs, type ExportContent } from '../../../core/contract/exports.js';
import type { Sample } from '../../../core/contract/samples.js';
import { TRASH_DAYS } from '../../../core/contract/trash.js';
import { VaryaError } from '../../../core/errors.js';
import { waitForTask } from '../../../core/sdk/polling.js';
import { change, refresh, tellOutcome } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import type { Action } from '../../components/ActionMenu.js';
import { download } from '../../components/download.js';
import { openForm } from '../../components/form-dialog.js';
import { toast } from '../../app/toast.js';
import { analyse } from './analysis.js';

type Scope = { sample_ids: number[] } | { project_ids: number[] };

/** The file is saved when it is ready, and stays in the list of exports. */
async function exportOf(content: ExportContent, scope: Scope): Promise<void> {
  const formats = ['xlsx', 'tsv', 'csv'].map((value) => ({ value, label: value.toUpperCase() }));
  const made =
    content === 'vcf' || content === 'reports'
      ? await api.exports.create({ content, ...scope })
      : await openForm({
          ...{
            title: t(`web:export.${content}`),
            action: t('web:export.action'),
            success: null,
            initial: { format: 'xlsx' },
          },
          ...{ schema: exportJobs.create.input, given: { content, ...scope } },
          submit: (input) => api.exports.create(input),
          fields: [
            { name: 'format', label: t('web:export.format'), type: 'one', options: formats },
            {
              name: 'filter',
              label: t('variants:filter'),
              optional: true,
              isShown: () => content === 'variants',
            },
          ],
        });
  if (!made) return;
  toast.success(t('web:export.started'));
  void refresh();
  const { error } = await waitForTask(client, made.task);
  if (error) throw new VaryaError('core:error.verbatim', { text: error.detail });
  await download(api.exports.download({ id: made.id }));
}

export function trashing(names: string[], remove: () => Promise<BulkOutcome>): Action {
  return {
    label: t('web:delete'),
    async run() {
      const question =
        names.length === 1
          ? t('web:deleteOne', { name: names[0] ?? '' })
          : t('web:deleteMany', { items: names.length });
      if (await confirm(question, t('web:delete'), t('web:trash.kept', { days: TRASH_DAYS })))
        await change(async () => tellOutcome(await remove(), t('web:deleted')));
    },
  };
}

/** What can be done with some samples, or with all those of some projects. */
export function bulkActions(scope: Scope, samples: () => Promise<Sample[]>): Action[] {
  return [
    ...EXPORT_CONTENTS.toReversed().map((content) => ({
      label: t(`web:export.${content}`),
      run: () => exportOf(content, scope),
    })),
    { label: t('web:samples.analyse'), run: async () => analyse(await samples()) },
  ];
}
