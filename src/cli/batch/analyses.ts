import { randomUUID } from 'node:crypto';
import { Option, type Command } from 'commander';
import { PROFILES, STAGES, type Profile } from '../../core/analysis/kinds.js';
import { hasEnded, isRedoing, type Task } from '../../core/contract/jobs.js';
import { VaryaError } from '../../core/errors.js';
import { taskState } from '../../core/format/task-state.js';
import { formatRoubles } from '../../core/format/values.js';
import { translate, type Translate } from '../../core/i18n/translate.js';
import { awaitCopyNumberTasks } from '../../core/sdk/copy-number.js';
import { waitForTask, watchTasks } from '../../core/sdk/polling.js';
import { wholeNumber } from '../arguments.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import type { Context } from '../context.js';
import type { Progress } from '../output/progress.js';
import { tryStep, type BatchItem } from './item.js';

export interface AnalysisOptions {
  profile?: Profile;
  threads?: number;
  force?: boolean;
}

export function addAnalysisOptions(command: Command, t: Translate, { canForce = true } = {}): Command {
  command
    .addOption(new Option('--profile <profile>', t('cli:analysis.profile')).choices(PROFILES))
    .option('--threads <n>', t('cli:analysis.threads'), wholeNumber(t, 1, 1024));
  return canForce ? command.option('--force', t('cli:analysis.force')) : command;
}

/** Installs the outside programs if this machine, which will analyse, lacks them. */
export async function setUpPrograms({ say, language, signal }: Context): Promise<void> {
  const { ensurePrograms } = await import('../../pipeline/programs/setup.js');
  await ensurePrograms({ signal, say: (message) => say(translate(language, message)) });
}

export function startAnalysis(
  connected: Connected,
  item: BatchItem,
  { profile, threads, force }: AnalysisOptions,
): Promise<void> {
  return tryStep(item, async () => {
    if (!item.sample || connected.signal.aborted) return;
    const request = {
      id: item.sample.id,
      profile,
      threads,
      force,
      max_price: item.agreedPrice ?? 0,
      idempotency_key: randomUUID(),
    };
    // Not cut short by Ctrl-C: a task that has started must be known, so that it can be cancelled.
    const { task, is_new } = await connected.api.analyses.start(request, { retry: true });
    Object.assign(item, { task, isReused: !is_new });
  });
}

/** Says what the batch costs and asks, unless it is free. Nothing is started that the balance cannot finish. */
async function agreePrice(
  connected: Connected,
  progress: Progress,
  items: BatchItem[],
  { force, profile }: AnalysisOptions,
): Promise<void> {
  const { api, t, language, signal } = connected;
  const bySample = new Map(
    items.flatMap((item) => (item.sample && !item.failure ? [[item.sample.id, item]] : [])),
  );
  if (bySample.size === 0 || (await api.setups.settings({}, { signal })).is_free) return;
  const quote = await api.billing.quote({ sample_ids: [...bySample.keys()], force, profile }, { signal });
  const packages = quote.items.filter(({ uses_package }) => uses_package).length;
  if (quote.total === 0 && packages === 0) return;

  const money = {
    cost: formatRoubles(quote.total, language),
    balance: formatRoubles(quote.balance, language),
  };
  if (!quote.is_enough) throw new VaryaError('core:billing.notEnough', money);
  progress.stop();
  connected.say(t('cli:batch.price', { ...money, packages }));
  await requireConsent(connected, t('cli:batch.pay'));
  for (const { sample_id, price } of quote.items)
    Object.assign(bySample.get(sample_id ?? 0) ?? {}, { agreedPrice: price });
}

export async function startAnalyses(
  connected: Connected,
  progress: Progress,
  items: BatchItem[],
  options: AnalysisOptions,
): Promise<void> {
  await agreePrice(connected, progress, items, options);
  for (const item of items) await startAnalysis(connected, item, options);
}

export function showTask({ t }: Context, progress: Progress, name: string, task: Task): void {
  const item = `task ${task.id}`;
  if (task.status !== 'running') return progress.remove(item);
  const stage = task.stage ?? STAGES[0];
  progress.update(name, {
    item,
    fraction: (STAGES.indexOf(stage) + (task.parts ? task.parts.done / task.parts.total : 0)) / STAGES.length,
    state: taskState({ ...task, stage }, t),
  });
}

function noteFailure(item: BatchItem, { error }: Task): void {
  if (!error) return;
  const kind = error.kind === 'input' ? 'input' : 'failed';
  item.failure = { kind, key: 'core:error.verbatim', params: { text: error.detail } };
}

/** Follows the items' tasks to their ends, and calls `onDone` for each as soon as it has succeeded. */
export async function awaitAnalyses(
  connected: Connected,
  progress: Progress,
  items: BatchItem[],
  onDone?: (item: BatchItem) => Promise<void>,
): Promise<void> {
  const { api, client, signal, t } = connected;
  const byTask = new Map(items.flatMap((item) => (item.task ? [[item.task.id, item]] : [])));
  let ended = 0;
  for await (const task of watchTasks(client, [...byTask.keys()], signal)) {
    const item = byTask.get(task.id);
    if (!item) continue;
    const wasFinished = item.isReused && item.task?.status === 'done';
    item.task = task;
    showTask(connected, progress, item.name, task);
    if (!hasEnded(task)) continue;

    noteFailure(item, task);
    await tryStep(item, async () => {
      const fetch = () => api.samples.get({ id: task.sample_id ?? 0 }, { signal, retry: true });
      item.sample = await fetch();
      // The sex was changed, or the normal came, while the task ran.
      while (isRedoing(item.sample.task)) {
        noteFailure(item, await waitForTask(client, item.sample.task, signal));
        item.sample = await fetch();
      }
      if (!item.failure) await onDone?.(item);
    });
    const outcome = item.failure ? 'failed' : wasFinished ? 'skipped' : 'done';
    progress.say(`[${++ended}/${byTask.size}] ${item.name}: ${t(`cli:batch.outcome.${outcome}`)}`);
  }
}

/** Then each item has its sample as it is with those calls. */
export async function awaitCopyNumber(
  connected: Connected,
  progress: Progress,
  items: BatchItem[],
): Promise<void> {
  const { api, client, signal, t } = connected;
  const bySample = new Map(
    items.flatMap((item) =>
      item.sample?.result?.copy_number && !item.failure ? [[item.sample.id, item]] : [],
    ),
  );
  for await (const task of awaitCopyNumberTasks(client, [...bySample.keys()], signal)) {
    const item = bySample.get(task.sample_id ?? 0);
    if (!item) continue;
    noteFailure(item, task);
    if (!item.failure)
      progress.say(
        t(item.sample?.type_vc === 'somat' ? 'biomarkers:worked' : 'cli:batch.copyNumberCalled', {
          name: item.name,
        }),
      );
  }
  for (const [id, item] of bySample) item.sample = await api.samples.get({ id }, { signal, retry: true });
}

/** If Ctrl-C ends the work, the tasks that this command started are stopped first. Others' are left running. */
export async function cancellingOnInterrupt(
  connected: Connected,
  items: BatchItem[],
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
  } finally {
    const own = items.flatMap(({ task, isReused }) => (task && !isReused && !hasEnded(task) ? task.id : []));
    if (connected.signal.aborted && own.length > 0) {
      connected.say(connected.t('cli:batch.cancelling'));
      // The last first, or each waiting task would start as the one before it stops.
      for (const id of own.toReversed()) await connected.api.jobs.cancel({ id });
      for await (const _task of watchTasks(connected.client, own));
    }
  }
  connected.signal.throwIfAborted();
}
