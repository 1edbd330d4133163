// The upload manager's list. It lives outside the screens, and what it knows of each file outlasts a reload.
import type { UploadStage } from '../../core/sdk/upload/uploader.js';
import { recall, remember } from '../app/browser-database.js';
import { client } from '../app/client.js';
import { Store } from '../app/store.js';

export interface UploadItem {
  /** Tells the same file when it is chosen again. */
  key: string;
  name: string;
  folder: string;
  size: number;
  /** `interrupted`: the page was reloaded, and a browser cannot reopen a file by itself. */
  stage: UploadStage | 'copying' | 'error' | 'interrupted';
  sentBytes: number;
  bytesPerSecond: number;
  error?: string;
  fileId?: number;
  /** Of a copy from an external storage, which the server goes on with by itself. */
  objectKey?: string;
}

export interface Manager {
  view: 'closed' | 'minimised' | 'open' | 'maximised';
  step: 1 | 2;
  projectId?: number;
  items: UploadItem[];
}

const EMPTY: Manager = { view: 'closed', step: 1, items: [] };

export const manager = new Store(EMPTY);
/** By item key. Aborting one stops its transfer. */
export const transfers = new Map<string, AbortController>();

export const isMoving = ({ stage }: UploadItem): boolean =>
  !['finished', 'error', 'interrupted'].includes(stage);
export const isUploading = (): boolean =>
  manager.get().items.some((item) => isMoving(item) && item.stage !== 'copying');

export function changeManager(changes: Partial<Manager>, { isLasting = true } = {}): void {
  manager.set({ ...manager.get(), ...changes });
  const { items, projectId } = manager.get();
  if (isLasting) remember('uploads', 'list', { items, projectId });
}

export function openUploads(projectId = manager.get().projectId): void {
  changeManager({ view: 'open', projectId });
}

export async function restoreUploads(): Promise<void> {
  const saved = await recall<Pick<Manager, 'items' | 'projectId'>>('uploads', 'list');
  if (!saved?.items.length || manager.get().items.length > 0) return;
  const items = saved.items.map((item): UploadItem =>
    item.stage === 'finished' || item.stage === 'copying'
      ? item
      : { ...item, stage: 'interrupted', bytesPerSecond: 0, error: undefined },
  );
  manager.set({ ...EMPTY, ...saved, items, view: 'minimised' });
}

export function percentOf(items: UploadItem[]): number {
  const sum = (pick: (item: UploadItem) => number) => items.reduce((total, item) => total + pick(item), 0);
  return Math.floor((100 * sum(({ sentBytes }) => sentBytes)) / (sum(({ size }) => size) || 1));
}

client.session.onChange(() => {
  for (const transfer of transfers.values()) transfer.abort();
  transfers.clear();
  manager.set(EMPTY);
});
window.addEventListener('beforeunload', (event) => isUploading() && event.preventDefault());
