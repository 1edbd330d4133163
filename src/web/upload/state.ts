// The upload manager's list. It lives outside the screens, and what it knows of each file outlasts a reload.
import type { AnalysisMethod, MutationType, Track } from '../../core/analysis/kinds.js';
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

/** A lane of a sample, in step 2. Each track is a file's id. */
export interface DraftRow extends Partial<Record<Track, number>> {
  name: string;
  lane: number | null;
  /** A person has changed it, so it is never grouped anew. */
  isCorrected?: boolean;
}

/** All that a person has set in step 2. */
export interface Draft {
  rows: DraftRow[];
  /** The files that the list had when the rows were made. */
  fileIds: number[];
  /** Files that a person has taken out of a row, and that must not come back by themselves. */
  movedFileIds: number[];
  type_vc?: MutationType;
  type_hs?: AnalysisMethod;
}

const EMPTY_DRAFT: Draft = { rows: [], fileIds: [], movedFileIds: [] };

export interface Manager {
  view: 'closed' | 'minimised' | 'open' | 'maximised';
  step: 1 | 2;
  projectId?: number;
  items: UploadItem[];
  draft: Draft;
}

const EMPTY: Manager = { view: 'closed', step: 1, items: [], draft: EMPTY_DRAFT };

export const manager = new Store(EMPTY);
/** By item key. Aborting one stops its transfer. */
export const transfers = new Map<string, AbortController>();

export const isMoving = ({ stage }: UploadItem): boolean =>
  !['finished', 'error', 'interrupted'].includes(stage);
export const isUploading = (): boolean =>
  manager.get().items.some((item) => isMoving(item) && item.stage !== 'copying');

export function changeManager(changes: Partial<Manager>, { isLasting = true } = {}): void {
  const next = { ...manager.get(), ...changes };
  // The next run starts afresh, and not with this one's type and method.
  if (next.items.length === 0) {
    next.draft = EMPTY_DRAFT;
    next.step = 1;
  }
  manager.set(next);
  const { items, projectId, draft } = next;
  if (isLasting) remember('uploads', 'list', { items, projectId, draft });
}

export function openUploads(projectId = manager.get().projectId): void {
  changeManager({ view: 'open', projectId });
}

export async function restoreUploads(): Promise<void> {
  const saved = await recall<Pick<Manager, 'items' | 'projectId' | 'draft'>>('uploads', 'list');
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
