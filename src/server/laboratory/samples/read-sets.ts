import { TRACKS } from '../../../core/analysis/kinds.js';
import { readSetSchema, type ReadSetIds } from '../../../core/contract/samples.js';
import { filesOfReadSets, groupFastqs } from '../../../core/fastq/group.js';
import { ownership } from '../../platform/caller.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { fieldError, FieldErrors } from '../../platform/errors.js';
import type { Scope } from '../access/projects.js';
import { fileUses } from '../access/samples.js';
import { type FileRow, goneFileMessage } from '../files/queries.js';

/** The caller's own files, and those of samples that they may see. Each must be whole and still there. */
export async function requireFiles(scope: Scope, field: string, ids: number[]): Promise<FileRow[]> {
  const inSamples = scope.db.selectFrom(fileUses(scope)).select('file_id');
  const rows = await scope.db
    .selectFrom('files')
    .selectAll()
    .where(
      'id',
      'in',
      idsOf(ids, (id) => id),
    )
    .where((eb) => eb.or([eb.and(ownership(scope.caller)), eb('id', 'in', inSamples)]))
    .execute();
  return ids.map((id, index) => {
    const file = rows.find((row) => row.id === id);
    if (!file) throw fieldError(field, 'server:file.notFound', { id });
    if (file.status === 'deleted') {
      const { key, params } = goneFileMessage(file);
      throw fieldError(field, key, params);
    }
    if (file.status !== 'uploaded') throw fieldError(field, 'server:file.notUploaded', { file: file.name });
    if (ids.indexOf(id) !== index) throw fieldError(field, 'server:file.usedTwice', { file: file.name });
    return file;
  });
}

async function requireReads(scope: Scope, field: string, ids: number[]): Promise<FileRow[]> {
  const files = await requireFiles(scope, field, ids);
  const other = files.find((file) => file.purpose !== 'reads');
  if (other) throw fieldError(field, 'core:upload.notFastq', { file: other.name });
  return files;
}

/** The read sets that an input gives, by track or by file names; undefined if it gives none. */
export async function readSetsFrom(
  scope: Scope,
  { read_sets, file_ids }: { read_sets?: ReadSetIds[]; file_ids?: number[] },
): Promise<ReadSetIds[] | undefined> {
  if (read_sets) {
    await requireReads(scope, 'read_sets', filesOfReadSets(read_sets));
    const isUneven = TRACKS.some((track) => new Set(read_sets.map((set) => set[track] === null)).size > 1);
    if (isUneven) throw fieldError('read_sets', 'server:sample.partlyFilled');
    return read_sets;
  }
  if (!file_ids) return undefined;
  const files = await requireReads(scope, 'file_ids', file_ids);
  const { samples, refused } = groupFastqs(
    files.map(({ id, name }) => ({ id, name, folder: '' })),
    'one sample',
  );
  if (refused[0]) throw new FieldErrors({ file_ids: [refused[0].reason] });
  return (samples[0]?.readSets ?? []).map(({ lane, R1, R2, I1, I2 }) =>
    readSetSchema.parse({ lane, R1: R1.id, R2: R2?.id, I1: I1?.id, I2: I2?.id }),
  );
}

export async function saveReadSets(db: Database, sampleId: number, readSets: ReadSetIds[]): Promise<void> {
  await db.deleteFrom('sample_files').where('sample_id', '=', sampleId).execute();
  const rows = readSets.flatMap((set, read_set) =>
    TRACKS.flatMap((track) => {
      const file_id = set[track];
      return file_id === null ? [] : { sample_id: sampleId, file_id, read_set, lane: set.lane, track };
    }),
  );
  if (rows.length > 0) await db.insertInto('sample_files').values(rows).execute();
}

/** By sample id. */
export async function loadReadSets(db: Database, sampleIds: number[]): Promise<Map<number, ReadSetIds[]>> {
  const rows = await db
    .selectFrom('sample_files')
    .selectAll()
    .where('sample_id', 'in', [0, ...sampleIds])
    .execute();
  const bySample = new Map<number, ReadSetIds[]>();
  for (const { sample_id, read_set, lane, track, file_id } of rows) {
    if (track === 'VCF') continue;
    const sets = bySample.get(sample_id) ?? [];
    (sets[read_set] ??= { lane, R1: 0, R2: null, I1: null, I2: null })[track] = file_id;
    bySample.set(sample_id, sets);
  }
  return bySample;
}
