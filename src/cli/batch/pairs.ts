// The tumours of a batch and their normals.
import { hasEnded } from '../../core/contract/jobs.js';
import type { Sample } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { fold } from '../../core/format/fold.js';
import { matchNames } from '../../core/format/namesakes.js';
import { pairNotice } from '../../core/format/pairs.js';
import { waitForTask } from '../../core/sdk/polling.js';
import { uniqueKey } from '../../core/sdk/unique-key.js';
import type { Connected } from '../connect.js';
import type { Progress } from '../output/progress.js';
import type { AnalysisOptions } from './analyses.js';
import type { Destination, DestinationOptions } from './destination.js';
import type { PlannedItem } from './inputs.js';
import { type BatchItem, tryStep } from './item.js';

/** The batch's own item that is this one's normal. */
export function normalAmong(items: PlannedItem[], { normal }: PlannedItem): PlannedItem | undefined {
  return normal === undefined ? undefined : matchNames([normal], items).get(normal);
}

export const normalsOf = (items: PlannedItem[]): Set<PlannedItem> =>
  new Set(items.flatMap((item) => normalAmong(items, item) ?? []));

/** `--normal` makes a tumour of every other sample that is no control. */
export function nameNormal(items: PlannedItem[], { normal, type, control }: DestinationOptions): void {
  if (normal === undefined) return;
  if (type === 'germ') throw new InputError('pairs:batch.germType');
  const own = matchNames([normal], items).get(normal);
  const tumours = items.filter((item) => item !== own && !control?.includes(item.name));
  if (tumours.length === 0) throw new InputError('pairs:batch.noTumour', { name: normal });
  for (const item of tumours) {
    if (item.normal !== undefined && fold(item.normal) !== fold(normal))
      throw new InputError('pairs:batch.flagAndSheet', {
        given: normal,
        name: item.name,
        normal: item.normal,
      });
    item.normal = normal;
  }
}

/** A normal is analysed as germline, where its panel allows that. */
export async function setPairTypes(
  { api }: Connected,
  items: PlannedItem[],
  { project, fields }: Destination,
): Promise<void> {
  const tumours = items.filter(({ normal }) => normal !== undefined);
  if (tumours.length === 0) return;
  const panelId = fields.panel ?? project.panel?.id;
  const types = panelId ? (await api.panels.get({ id: panelId })).mutation_types : ['germ'];
  for (const item of normalsOf(items))
    item.fields = { ...item.fields, type_vc: types.includes('germ') ? 'germ' : 'somat' };
  for (const item of tumours) item.fields = { ...item.fields, type_vc: 'somat' };
}

/** Finds the item's normal in the batch, once that is registered, or else in the project. */
export async function findNormal(
  { api, signal, say, t }: Connected,
  item: PlannedItem,
  { items, destination, existing }: { items: PlannedItem[]; destination: Destination; existing: Sample[] },
): Promise<number | undefined> {
  const name = item.normal;
  if (name === undefined) return undefined;
  const own = normalAmong(items, item);
  if (own?.failure) throw new InputError('pairs:batch.normalFailed', { name });
  const found = own?.sample ?? matchNames([name], existing).get(name);
  if (found) return found.id;
  const { project, fields, mayAwaitNormal } = destination;
  if (!mayAwaitNormal) throw new InputError('pairs:batch.noSuchNormal', { name, project: project.name });
  const { panel, reference, type_hs } = fields;
  // Several tumours may name it, and the same request gives them all one sample.
  const request = {
    project_id: project.id,
    name,
    panel,
    reference,
    type_hs,
    idempotency_key: 'awaited-normal',
  };
  const waiting = await api.samples.create(request, { signal, retry: true });
  say(t('pairs:batch.awaitsNormal', { name }));
  return waiting.id;
}

/** Waits until a tumour's calls are judged against its normal. Gives the reason if they cannot be yet. */
export async function awaitPair(
  connected: Connected,
  item: BatchItem,
  { profile }: AnalysisOptions,
): Promise<string | undefined> {
  const { api, client, signal, t } = connected;
  const call = { signal, retry: true };
  if (!item.sample || item.sample.normal_id === null) return undefined;
  const { id, normal_id } = item.sample;
  const [normal] = (await api.samples.list({ ids: [normal_id] }, call)).results;
  if (normal?.task && !hasEnded(normal.task)) await waitForTask(client, normal.task, signal);
  for (let hasAsked = false; ;) {
    item.sample = await api.samples.get({ id }, call);
    const { result, task } = item.sample;
    if (!result?.stale) return undefined;
    if (task && !hasEnded(task)) {
      await waitForTask(client, task, signal);
    } else if (hasAsked) {
      return task?.error?.detail ?? pairNotice(item.sample, t);
    } else {
      // The server may not have queued the follow-up yet. Asking for the same analysis does that, and is free.
      await api.analyses.start({ id, profile, max_price: 0, idempotency_key: uniqueKey() }, call);
      hasAsked = true;
    }
  }
}

/** A folder's reader may never see the check before signing. */
export async function identityWarnings({ api, signal }: Connected, { sample }: BatchItem): Promise<string[]> {
  if (!sample?.result?.normal_id) return [];
  const { findings } = await api.identity.check(
    { id: sample.project_id, sample_id: sample.id },
    { signal, retry: true },
  );
  return findings.filter(({ kind }) => kind === 'mismatch' || kind === 'swapped').map(({ detail }) => detail);
}

/** A tumour whose normal is yet to come is no failure here, and is only told of. */
export async function awaitPairs(
  connected: Connected,
  progress: Progress,
  items: BatchItem[],
  options: AnalysisOptions,
): Promise<void> {
  for (const item of items)
    await tryStep(item, async () => {
      const reason = await awaitPair(connected, item, options);
      if (reason) progress.say(`${item.name}: ${reason}`);
      for (const warning of await identityWarnings(connected, item)) progress.say(warning);
    });
}
