import { text } from 'node:stream/consumers';
import type { Selectable } from 'kysely';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { requireSample, type SampleRow } from '../../laboratory/access/samples.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';

/** An annotation run with the analysis that it annotates. */
export interface Result {
  analysis: Selectable<Tables['analyses']>;
  run: Selectable<Tables['annotation_runs']>;
  /** The analysis that holds the aligned reads, where that is another. */
  reads?: Selectable<Tables['analyses']>;
}

export type AnalysedSample = Result & { sample: SampleRow };

async function loadAnalyses(db: Database, ids: number[]): Promise<Map<number, Result['analysis']>> {
  const analyses = await db.selectFrom('analyses').selectAll().where('id', 'in', ids).execute();
  return new Map(analyses.map((analysis) => [analysis.id, analysis]));
}

/** By the annotation run's id. */
export async function loadResults(db: Database, runIds: number[]): Promise<Map<number, Result>> {
  const runs = await db.selectFrom('annotation_runs').selectAll().where('id', 'in', runIds).execute();
  const analyses = await loadAnalyses(
    db,
    idsOf(runs, (run) => run.analysis_id),
  );
  const holderIds = [...analyses.values()].flatMap(({ reads_analysis_id }) => reads_analysis_id ?? []);
  const holders = holderIds.length > 0 ? await loadAnalyses(db, holderIds) : undefined;
  return new Map(
    runs.flatMap((run) => {
      const analysis = analyses.get(run.analysis_id);
      return analysis
        ? [[run.id, { analysis, run, reads: holders?.get(analysis.reads_analysis_id ?? 0) }]]
        : [];
    }),
  );
}

export async function loadResult(db: Database, runId: number | null): Promise<Result | undefined> {
  return runId === null ? undefined : (await loadResults(db, [runId])).get(runId);
}

/** As `lockSample`, for work that no caller is waiting for. */
export function lockRow(db: Database, sampleId: number): Promise<SampleRow> {
  return db
    .updateTable('samples')
    .set((eb) => ({ status: eb.ref('status') }))
    .where('id', '=', sampleId)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** A sample with no result is an error and never an empty table, which would read as "no variants". */
export async function requireResult(context: Scope, sampleId: number): Promise<AnalysedSample> {
  const sample = await requireSample(context, sampleId);
  const [result] = (await loadResults(context.db, [sample.annotation_run_id ?? 0])).values();
  if (!result) throw new HttpError(409, 'server:sample.notAnalysed', { name: sample.name });
  return { ...result, sample };
}

export const isReadsFile = (name: string): boolean => /^reads\.(bam|cram)/.test(name);

/** The analysis that holds aligned reads, and where in storage. */
export interface StoredReads {
  analysisId: number;
  prefix: string;
  /** The checksum of the FASTA that they are written against. Earlier releases stored a BAM, which has none. */
  cramGenome?: string;
}

/** Null for imported calls, and once the reads are removed. */
export function storedReadsOf({ analysis, reads = analysis }: Result): StoredReads | null {
  return fromJson(reads.files).some(isReadsFile)
    ? { analysisId: reads.id, prefix: reads.storage_prefix, cramGenome: reads.cram_genome ?? undefined }
    : null;
}

/** When its aligned reads were removed, if they were and that is known. */
export const readsRemovedOf = ({ analysis, reads = analysis }: Result): string | null => reads.reads_removed;

/** A BAM is among them even where it must be made from the CRAM. */
export function resultFileNames(result: Result): string[] {
  const { analysis, run, reads } = result;
  const borrowed = reads ? fromJson(reads.files).filter(isReadsFile) : [];
  const bam = storedReadsOf(result) ? [RESULT_FILES.reads, RESULT_FILES.readsIndex] : [];
  return [...new Set([...fromJson(run.files), ...fromJson(analysis.files), ...borrowed, ...bam])].sort();
}

/** Where both have a file of one name, as with `provenance.json`, the annotation run's is the fuller. */
export function resultFileKey({ analysis, run, reads }: Result, name: string): string {
  const holders = reads && isReadsFile(name) ? [reads] : [run, analysis];
  const holder = holders.find(({ files }) => fromJson(files).includes(name));
  if (!holder) throw notFound('server:sample.noSuchFile', name);
  return `${holder.storage_prefix}/${name}`;
}

export async function readResultJson<Content>(
  { storage }: Pick<Services, 'storage'>,
  result: Result,
  name: string,
): Promise<Content> {
  return JSON.parse(await text(await storage.read(resultFileKey(result, name)))) as Content;
}

export async function resultOf(
  { db }: Pick<Services, 'db'>,
  sample: SampleRow,
): Promise<AnalysedSample | null> {
  const [result] = (await loadResults(db, [sample.annotation_run_id ?? 0])).values();
  return result ? { ...result, sample } : null;
}
