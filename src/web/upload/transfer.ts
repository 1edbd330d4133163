import type { StoredFile } from '../../core/contract/files.js';
import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { isUploadableName } from '../../core/fastq/names.js';
import { CancelledError, describeError } from '../../core/sdk/errors.js';
import { waitForCopies } from '../../core/sdk/polling.js';
import { browserFileSource } from '../../core/sdk/upload/source.js';
import { Uploader } from '../../core/sdk/upload/uploader.js';
import { refresh } from '../app/calls.js';
import { api, client } from '../app/client.js';
import { showError } from '../app/toast.js';
import { fileIdsOf } from './drafts.js';
import { changeManager, manager, transfers, type UploadItem } from './state.js';

export interface Chosen {
  file: File;
  folder: string;
}

type Transfer = (signal: AbortSignal) => Promise<StoredFile>;

const REDRAW_MS = 200;

export const uploader = new Uploader(client);
/** By item key: how to try it again. */
const attempts = new Map<string, Transfer>();

const itemOf = (key: string) => manager.get().items.find((item) => item.key === key);

function changeItem(key: string, changes: Partial<UploadItem>): void {
  const item = itemOf(key);
  if (!item) return;
  const items = manager.get().items.map((each) => (each === item ? { ...each, ...changes } : each));
  changeManager({ items }, { isLasting: changes.stage !== item.stage || 'objectKey' in changes });
}

export async function retry(key: string): Promise<void> {
  const stop = new AbortController();
  transfers.set(key, stop);
  changeItem(key, { stage: 'waiting', error: undefined });
  try {
    const { id, client_size: size } = await attempts.get(key)!(stop.signal);
    changeItem(key, { stage: 'finished', fileId: id, size, sentBytes: size, bytesPerSecond: 0 });
    // Not after each of a run's hundreds of files.
    if (!manager.get().items.some(({ stage }) => stage === 'waiting')) void refresh();
  } catch (error) {
    if (!(error instanceof CancelledError || stop.signal.aborted))
      changeItem(key, {
        stage: 'error',
        bytesPerSecond: 0,
        error: describeError(error, client.language) ?? '',
      });
  } finally {
    if (transfers.get(key) === stop) transfers.delete(key);
  }
}

function add(facts: Pick<UploadItem, 'key' | 'name' | 'folder' | 'size'>, transfer: Transfer): void {
  const { key, name } = facts;
  const listed = itemOf(key);
  if (!isUploadableName(name)) return showError(new InputError('core:upload.notFastq', { file: name }));
  if (listed && listed.stage !== 'interrupted' && listed.stage !== 'error')
    return showError(new InputError('core:upload.alreadyListed', { file: name }));
  if (!listed)
    changeManager({
      step: 1,
      items: [...manager.get().items, { ...facts, stage: 'waiting', sentBytes: 0, bytesPerSecond: 0 }],
    });
  attempts.set(key, transfer);
  void retry(key);
}

export async function addFiles(chosen: Chosen[]): Promise<void> {
  await forgetDeleted().catch(showError);
  for (const { file, folder } of chosen) {
    const { name, size, lastModified } = file;
    const own = [name, size, lastModified].join('/');
    // An interrupted file may be chosen again alone, though it first came with its folder.
    const resumed = manager
      .get()
      .items.find((item) => item.stage === 'interrupted' && item.key.endsWith(`:${own}`));
    const key = resumed?.key ?? `${folder}:${own}`;
    let drawnMs = 0;
    add({ key, name, folder, size }, (signal) =>
      uploader.upload(browserFileSource(file), {
        signal,
        onProgress({ stage, sentBytes, bytesPerSecond }) {
          if (stage === 'finished' || (stage === itemOf(key)?.stage && Date.now() - drawnMs < REDRAW_MS))
            return;
          drawnMs = Date.now();
          changeItem(key, { stage, sentBytes, bytesPerSecond });
        },
      }),
    );
  }
}

async function followCopy(key: string, objectKey: string, signal: AbortSignal): Promise<StoredFile> {
  changeItem(key, { stage: 'copying', objectKey });
  const [file] = await waitForCopies(client, [objectKey], {
    signal,
    onProgress: ([copy]) =>
      copy &&
      changeItem(key, {
        stage: 'copying',
        sentBytes: (copy.file.client_size * copy.downloaded_chunks) / (copy.total_chunks || 1),
      }),
  });
  return file!;
}

/** `begin` asks the server for the copy or the link. */
export async function addExternal(
  source: string,
  path: string,
  size: number,
  begin: () => Promise<{ object_key: string }>,
): Promise<void> {
  if (itemOf(`${source}:${path}`)) await forgetDeleted().catch(showError);
  const key = `${source}:${path}`;
  const at = path.lastIndexOf('/');
  add({ key, name: path.slice(at + 1), folder: path.slice(0, Math.max(at, 0)), size }, async (signal) =>
    followCopy(key, (await begin()).object_key, signal),
  );
}

/** After a reload, the copies that the server went on with. */
export function resumeCopies(): void {
  for (const { key, stage, objectKey } of manager.get().items) {
    if (stage !== 'copying' || !objectKey || transfers.has(key)) continue;
    attempts.set(key, (signal) => followCopy(key, objectKey, signal));
    void retry(key);
  }
}

/** Stops them, and takes them off the list. What has reached the server stays among the person's files. */
export function removeItems(keys: string[]): void {
  for (const key of keys) {
    transfers.get(key)?.abort();
    attempts.delete(key);
  }
  changeManager({ items: manager.get().items.filter(({ key }) => !keys.includes(key)) });
}

export function removeFiles(fileIds: number[]): void {
  const items = manager.get().items.filter(({ fileId }) => fileId !== undefined && fileIds.includes(fileId));
  removeItems(items.map(({ key }) => key));
}

/** Takes off the list the files that the server no longer has, and says whether there were any. */
export async function forgetDeleted(): Promise<boolean> {
  const listed = fileIdsOf(manager.get().items);
  const gone = new Set(listed);
  for (let start = 0; start < listed.length; start += LIMITS.batchItems) {
    const ids = listed.slice(start, start + LIMITS.batchItems);
    const { results } = await api.files.list({ ids, status: ['uploaded'], page_size: LIMITS.pageSize });
    for (const { id } of results) gone.delete(id);
  }
  if (gone.size > 0) removeFiles([...gone]);
  return gone.size > 0;
}
