import { ALIGNER_INDEX_PART } from '../../../core/contract/references.js';
import { InputError, toFailure } from '../../../core/errors.js';
import { requireMemory } from '../../align/memory.js';
import { ensurePrograms } from '../../programs/setup.js';
import { PROFILE_SETTINGS } from '../../profiles.js';
import { maskOf, prepareAlignerIndex } from '../indexes.js';
import { resolveReference } from '../registry.js';
import { GENOME_PART } from '../store.js';
import { installPlan, type FetchOutcome } from './install.js';
import type { FetchRequest, Plan } from './plan.js';
import { readProgress, saveProgress, type PartProgress, type Progress } from './progress.js';
import type { Network } from './remote.js';

export interface FetchRun extends Omit<Network, 'onBytes'> {
  /** Builds the aligner's index, if there is none, while the sources are downloaded. */
  buildsIndex: boolean;
  onProgress?(progress: Progress): void;
}

const SAVE_EVERY_MS = 1000;

export async function refuseWhileFetching(home: string, name: string): Promise<void> {
  if ((await readProgress(home, name))?.state === 'running')
    throw new InputError('references:fetch.busy', { name });
}

export function requireRoom({ diskBytes, freeBytes }: Plan, home: string): void {
  if (diskBytes > freeBytes) throw new InputError('references:fetch.noRoom', { home });
}

async function buildIndex(
  home: string,
  name: string,
  signal: AbortSignal,
  onStart: () => void,
): Promise<void> {
  await ensurePrograms({ signal, say: () => undefined });
  const reference = await resolveReference(home, { reference: name }, signal);
  await requireMemory({ profile: 'standard', reference });
  const mask = await maskOf(reference, { home, signal });
  await prepareAlignerIndex(PROFILE_SETTINGS.standard.aligner, reference, mask, {
    home,
    signal,
    log: onStart,
  });
}

/** Carries a plan out, and keeps how far it is where every client can see it. */
export async function runFetch(
  home: string,
  request: FetchRequest,
  plan: Plan,
  run: FetchRun,
): Promise<FetchOutcome> {
  const { name } = plan;
  await refuseWhileFetching(home, name);
  requireRoom(plan, home);
  const waiting = (part: string, downloadBytes = 0): PartProgress => ({
    part,
    state: 'waiting',
    downloadBytes,
    receivedBytes: 0,
  });
  const index = waiting(ALIGNER_INDEX_PART);
  const progress: Progress = {
    name,
    request,
    state: 'running',
    started: new Date().toISOString(),
    parts: [
      ...plan.parts.map(({ published, downloadBytes }) => waiting(published.name, downloadBytes)),
      ...plan.unavailable.map(({ part, failure }): PartProgress => ({
        ...waiting(part),
        state: 'failed',
        failure,
      })),
      ...(run.buildsIndex ? [index] : []),
    ],
  };
  const report = () => {
    saveProgress(home, progress);
    run.onProgress?.(progress);
  };
  const move = (part: PartProgress, state: PartProgress['state'], failure?: PartProgress['failure']) => {
    Object.assign(part, { state, failure });
    report();
  };

  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(run.signal ? [run.signal] : [])]);
  let indexing: Promise<void> | undefined;
  const startIndex = () => {
    if (!run.buildsIndex) return;
    indexing = buildIndex(home, name, signal, () => move(index, 'running')).then(
      () => move(index, 'done'),
      (error: unknown) => void (signal.aborted || move(index, 'failed', toFailure(error))),
    );
  };
  const timer = setInterval(report, SAVE_EVERY_MS);
  try {
    report();
    if (plan.parts[0]?.published.name !== GENOME_PART) startIndex();
    let current = index;
    const onBytes = (bytes: number) => void (current.receivedBytes += bytes);
    const outcome = await installPlan(
      home,
      plan,
      { ...run, onBytes },
      {
        onPart(part) {
          current = progress.parts.find((each) => each.part === part)!;
          move(current, 'running');
        },
        onEnded(part, failure) {
          move(current, failure ? 'failed' : 'done', failure);
          if (part === GENOME_PART) startIndex();
        },
      },
    );
    await indexing;
    signal.throwIfAborted();
    if (index.failure) outcome.failed.push({ part: index.part, failure: index.failure });
    progress.state = outcome.failed.length > 0 ? 'failed' : 'done';
    return outcome;
  } catch (error) {
    Object.assign(
      progress,
      signal.aborted ? { state: 'stopped' } : { state: 'failed', failure: toFailure(error) },
    );
    throw error;
  } finally {
    ended.abort();
    await indexing;
    clearInterval(timer);
    report();
  }
}
