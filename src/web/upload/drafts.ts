// Step 2's table: a row for each lane. Rows of one name are one sample.
import { TRACKS, type Track } from '../../core/analysis/kinds.js';
import { groupFastqs } from '../../core/fastq/group.js';
import type { Message } from '../../core/i18n/translate.js';
import type { UploadItem } from './state.js';

/** Each track is a file's id. */
export type DraftRow = { name: string; lane: number | null } & Partial<Record<Track, number>>;

export const filesOf = (rows: DraftRow[]): number[] =>
  rows.flatMap((row) => TRACKS.flatMap((track) => row[track] ?? []));

/** `doubts` are the files that could be read in two ways. They are left for a person to place. */
export function draftRows(items: UploadItem[]): { rows: DraftRow[]; doubts: Message[] } {
  const { samples, refused } = groupFastqs(items);
  const rows = samples.flatMap(({ name, readSets }) =>
    readSets.map((set) => ({
      name,
      lane: set.lane,
      ...Object.fromEntries(TRACKS.map((track) => [track, set[track]?.fileId])),
    })),
  );
  return { rows, doubts: refused.map(({ reason }) => reason) };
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
