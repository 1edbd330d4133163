import { EXPORT_CONTENTS, exportJobs, type ExportContent } from '../../../core/contract/exports.js';
import type { Sample } from '../../../core/contract/samples.js';
import { TRASH_DAYS, type TrashKind } from '../../../core/contract/trash.js';
import { VaryaError } from '../../../core/errors.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { parentWarnings } from '../../../core/sdk/parents.js';
import { waitForTask } from '../../../core/sdk/polling.js';
import { refresh } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { confirm, showDialog } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import type { Action } from '../../components/ActionMenu.js';
import { confirmDeleting, reasonsTable, removeAll } from '../../components/bulk-work.js';
import { download } from '../../components/download.js';
import { openForm } from '../../components/form-dialog.js';
import type { Ticked } from '../../components/selection.js';
import { samplePlanActions } from '../work/plan-forms.js';
import { analyse } from './analysis.js';

/** Some samples, or all those of some projects. */
export interface Chosen {
  kind: TrashKind;
  items: Ticked[];
}

type Scope = { sample_ids: number[] } | { project_ids: number[] };

const idsOf = (items: { id: number }[]) => items.map(({ id }) => id);

async function currentSamples({ kind, items }: Chosen): Promise<Sample[]> {
  const queries =
    kind === 'samples' ? [{ ids: idsOf(items) }] : idsOf(items).map((id) => ({ project_id: id }));
  const lists = queries.map((query) => allPages((page) => api.samples.list({ ...page, ...query })));
  return (await Promise.all(lists)).flat();
}

/**
 * The samples that the work can be done on. Any others are named first, since one that is missing from a table of
 * findings would read as having none. Undefined if the person then declines, or none is left.
 */
export async function usableSamples(chosen: Chosen, needsResult: boolean): Promise<Sample[] | undefined> {
  const samples = await currentSamples(chosen);
  const present = new Set(idsOf(samples));
  const usable = samples.filter(({ result }) => result || !needsResult);
  const gone = chosen.kind === 'samples' ? chosen.items.filter(({ id }) => !present.has(id)) : [];
  const unanalysed = samples.filter(({ result }) => !result && needsResult);
  const leftOut = [
    ...gone.map(({ name }) => ({ name, reason: t('web:leftOut.gone') })),
    ...unanalysed.map(({ name }) => ({ name, reason: t('web:leftOut.noResult') })),
  ];
  if (leftOut.length === 0) return usable;
  const title = t('web:leftOut.title', { left: leftOut.length, all: leftOut.length + usable.length });
  if (usable.length === 0) return void (await showDialog(title, reasonsTable(leftOut)));
  const isAgreed = await confirm(
    title,
    t('web:leftOut.goOn', { items: usable.length }),
    reasonsTable(leftOut),
  );
  return isAgreed ? usable : undefined;
}

function askForTable(content: ExportContent, scope: Scope) {
  const formats = ['xlsx', 'tsv', 'csv'].map((value) => ({ value, label: value.toUpperCase() }));
  return openForm({
    title: t(`web:export.${content}`),
    action: t('web:export.action'),
    success: null,
    initial: { format: 'xlsx' },
    schema: exportJobs.create.input,
    given: { content, ...scope },
    submit: (input) => api.exports.create(input),
    fields: [
      { name: 'format', label: t('web:export.format'), type: 'one', options: formats },
      { name: 'filter', label: t('variants:filter'), optional: true, isShown: () => content === 'variants' },
    ],
  });
}

/** The file is saved when it is ready, and stays in the list of exports. */
async function exportOf(content: ExportContent, chosen: Chosen): Promise<void> {
  const samples = await usableSamples(chosen, content !== 'samples');
  if (!samples) return;
  const scope =
    chosen.kind === 'samples' ? { sample_ids: idsOf(samples) } : { project_ids: idsOf(chosen.items) };
  const isTable = content === 'samples' || content === 'variants';
  const made = await (isTable ? askForTable(content, scope) : api.exports.create({ content, ...scope }));
  if (!made) return;
  toast.success(t('web:export.started'));
  void refresh();
  const { error } = await waitForTask(client, made.task);
  if (error) throw new VaryaError('core:error.verbatim', { text: error.detail });
  await download(api.exports.download({ id: made.id }));
}

export function trashing({ kind, items }: Chosen): Action {
  const remove = kind === 'samples' ? api.trash.deleteSamples : api.trash.deleteProjects;
  return {
    label: t('web:delete'),
    async run() {
      const parents = kind === 'samples' ? await parentWarnings(api, items, t) : [];
      const consequence = [...parents, t('web:trash.kept', { days: TRASH_DAYS })].join(' ');
      if (await confirmDeleting(items, t('web:delete'), consequence))
        await removeAll(kind, items, remove, t('web:deleted'));
    },
  };
}

export function bulkActions(chosen: Chosen): Action[] {
  async function analyseAll(): Promise<void> {
    const samples = await usableSamples(chosen, false);
    if (samples) await analyse(samples);
  }
  return [
    ...EXPORT_CONTENTS.toReversed().map((content) => ({
      label: t(`web:export.${content}`),
      run: () => exportOf(content, chosen),
    })),
    { label: t('web:samples.analyse'), run: analyseAll },
    ...(chosen.kind === 'samples' ? samplePlanActions(chosen.items) : []),
  ];
}
