// Step 2's table: a row for each lane. Rows of one name are one sample.
import { TRACKS } from '../../core/analysis/kinds.js';
import { groupFastqs } from '../../core/fastq/group.js';
import type { Message } from '../../core/i18n/translate.js';
import type { Draft, DraftRow, UploadItem } from './state.js';

export const filesOf = (rows: DraftRow[]): number[] =>
  rows.flatMap((row) => TRACKS.flatMap((track) => row[track] ?? []));

export const fileIdsOf = (items: UploadItem[]): number[] => items.flatMap(({ fileId }) => fileId ?? []);

/** Why some files were left for a person to place: they could be read in two ways. */
export const warningsOf = (items: UploadItem[]): Message[] =>
  groupFastqs(items).refused.map(({ reason }) => reason);

function groupedRows(items: UploadItem[]): DraftRow[] {
  return groupFastqs(items).samples.flatMap(({ name, readSets }) =>
    readSets.map((set) => ({
      name,
      lane: set.lane,
      ...Object.fromEntries(TRACKS.map((track) => [track, set[track]?.fileId])),
    })),
  );
}

/** The draft for the files that are listed now. Corrected rows stay, and the others are grouped by their names. */
export function draftFor(items: UploadItem[], draft: Draft): Draft {
  const fileIds = fileIdsOf(items);
  if (fileIds.join() === draft.fileIds.join()) return draft;
  const listed = new Set(fileIds);
  const kept = draft.rows.flatMap((row) => {
    if (!row.isCorrected) return [];
    const left = { ...row };
    for (const track of TRACKS) if (!listed.has(row[track] ?? 0)) left[track] = undefined;
    const hasLostAll = filesOf([row]).length > 0 && filesOf([left]).length === 0;
    return hasLostAll ? [] : left;
  });
  const movedFileIds = draft.movedFileIds.filter((id) => listed.has(id));
  const settled = new Set([...movedFileIds, ...filesOf(kept)]);
  // All the files are grouped, since a settled one may be what puts another in doubt.
  const others = groupedRows(items).filter((row) => !filesOf([row]).some((id) => settled.has(id)));
  return { ...draft, rows: [...kept, ...others], fileIds, movedFileIds };
}

/** With no `changes`, the row is removed. */
export function corrected(draft: Draft, row: DraftRow, changes?: Partial<DraftRow>): Draft {
  const replacement = changes ? [{ ...row, ...changes, isCorrected: true }] : [];
  return {
    ...draft,
    rows: draft.rows.flatMap((each) => (each === row ? replacement : each)),
    movedFileIds: [...new Set([...draft.movedFileIds, ...filesOf([row])])],
  };
}

export function samplesOf(rows: DraftRow[]): Map<string, DraftRow[]> {
  const samples = new Map<string, DraftRow[]>();
  for (const row of rows) samples.set(row.name.trim(), [...(samples.get(row.name.trim()) ?? []), row]);
  return samples;
}

export function problemOf(rows: DraftRow[]): Message | undefined {
  const files = filesOf(rows);
  if (files.length === 0) return { key: 'web:upload.noTrack' };
  if (new Set(files).size < files.length) return { key: 'web:upload.usedTwice' };
  for (const [name, lanes] of samplesOf(rows)) {
    if (name === '') return { key: 'core:validation.sampleName' };
    const shapes = new Set(lanes.map((row) => TRACKS.filter((track) => row[track]).join()));
    if (shapes.size > 1 || lanes.some(({ R1 }) => !R1))
      return { key: 'web:upload.partlyFilled', params: { name } };
  }
  return undefined;
}
