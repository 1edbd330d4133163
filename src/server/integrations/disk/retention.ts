// Removes the uploaded and the aligned reads of cases that were closed longer ago than the laboratory keeps them.
import type { RetentionPreview } from '../../../core/contract/disk.js';
import { isAlignmentName, isFastqName } from '../../../core/fastq/names.js';
import { isNeededByJob } from '../../laboratory/files/queries.js';
import { finishRemovals, removeLater } from '../../laboratory/files/removals.js';
import { recordEvent } from '../../platform/audit/trail.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import type { Json } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { lockRow } from '../../results/published/results.js';
import { areAlignmentsInUse, dropAlignments } from '../../results/stored-reads/remove.js';
import { allCases, casesAround, sortCases } from './cases.js';
import { storedUploads } from './queries.js';
import { readKeptDays } from './setting.js';
import { awaitSizes } from './sizes.js';

const cutoffOf = (services: Pick<Services, 'clock'>, days: number) => now(services, -days * DAY_MS);

interface Upload {
  id: number;
  size: number;
  storage_key: string;
  sampleIds: number[];
}

/** The uploads that hold reads, each with all the samples that came from it. */
async function uploadedReads(db: Database, ofSample?: number): Promise<Upload[]> {
  const uses = await storedUploads(db)
    .select(['files.id', 'files.name', 'files.size', 'files.storage_key', 'uses.sample_id'])
    .$if(ofSample !== undefined, (query) =>
      query.where(
        'files.id',
        'in',
        storedUploads(db).select('files.id').where('uses.sample_id', '=', ofSample!),
      ),
    )
    .execute();
  const files = new Map<number, Upload>();
  for (const { name, sample_id, ...file } of uses) {
    if (!isFastqName(name) && !isAlignmentName(name)) continue;
    files.set(file.id, { ...file, sampleIds: [...(files.get(file.id)?.sampleIds ?? []), sample_id] });
  }
  return [...files.values()];
}

const withAlignments = (db: Database) =>
  db
    .selectFrom('analyses')
    .select(['sample_id', 'reads_bytes'])
    .where((eb) =>
      eb.or([eb('cram_genome', 'is not', null), eb('files', 'like', '%"reads.bam"%' as Json<string[]>)]),
    );

async function planRemoval(db: Database, cutoff: string) {
  const { due, held } = sortCases(await allCases(db), cutoff);
  const allUploads = await uploadedReads(db);
  const allAnalyses = await withAlignments(db).execute();
  const uploads = allUploads.filter(({ sampleIds }) => sampleIds.every((id) => due.has(id)));
  const analyses = allAnalyses.filter(({ sample_id }) => due.has(sample_id));
  const samplesOf = (files: Upload[], aligned: { sample_id: number }[]) => [
    ...new Set([
      ...files.flatMap(({ sampleIds }) => sampleIds),
      ...aligned.map(({ sample_id }) => sample_id),
    ]),
  ];
  return {
    uploads,
    analyses,
    sampleIds: samplesOf(uploads, analyses),
    heldIds: samplesOf(allUploads, allAnalyses).filter((id) => held.has(id)),
  };
}

export async function previewRetention(
  services: Pick<Services, 'clock' | 'db' | 'storage' | 'variants'>,
  days: number,
): Promise<RetentionPreview> {
  const unmeasured = await awaitSizes(services);
  const { uploads, analyses, sampleIds, heldIds } = await planRemoval(services.db, cutoffOf(services, days));
  return {
    samples: sampleIds.length,
    upload_size: uploads.reduce((sum, { size }) => sum + size, 0),
    alignment_size: analyses.reduce((sum, { reads_bytes }) => sum + (reads_bytes ?? 0), 0),
    held_samples: heldIds.length,
    unmeasured,
  };
}

/** In a transaction. Everything is asked again under the locks: a case may have been reopened since the plan. */
async function expireSample(services: Services, sampleId: number): Promise<void> {
  const { db } = services;
  const { project_id } = await lockRow(db, sampleId);
  const days = await readKeptDays(db);
  if (days === null) return;
  const uploads = await uploadedReads(db, sampleId);
  // The same lock as a job takes on its files when it is queued.
  await db
    .updateTable('files')
    .set((eb) => ({ status: eb.ref('status') }))
    .where(
      'id',
      'in',
      idsOf(uploads, ({ id }) => id),
    )
    .execute();
  const cases = await casesAround(db, [sampleId, ...uploads.flatMap(({ sampleIds }) => sampleIds)]);
  const { due } = sortCases(cases, cutoffOf(services, days));
  if (!due.has(sampleId) || (await areAlignmentsInUse(db, sampleId))) return;

  const removed: Upload[] = [];
  for (const file of uploads)
    if (file.sampleIds.every((id) => due.has(id)) && !(await isNeededByJob(db, file.storage_key)))
      removed.push(file);
  const analyses = await withAlignments(db).where('sample_id', '=', sampleId).execute();
  if (removed.length + analyses.length === 0) return;
  const file_ids = removed.map(({ id }) => id);
  await db
    .updateTable('files')
    .set({ status: 'deleted', removed: now(services) })
    .where('id', 'in', [0, ...file_ids])
    .execute();
  await removeLater(
    db,
    removed.map(({ storage_key }) => storage_key),
  );
  await dropAlignments(services, sampleId);
  const subjects = [{ project_id, sample_id: sampleId }];
  await recordEvent(services, {
    action: 'deleted',
    operation: 'disk.expire',
    subjects,
    details: { days, file_ids },
  });
}

export async function expireReads(services: Services, signal?: AbortSignal): Promise<void> {
  const days = await readKeptDays(services.db);
  if (days === null) return;
  for (const id of (await planRemoval(services.db, cutoffOf(services, days))).sampleIds) {
    if (signal?.aborted) return;
    await runChange(services, (services) => expireSample(services, id));
    await finishRemovals(services);
  }
}
