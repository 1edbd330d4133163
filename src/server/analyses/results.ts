import { text } from 'node:stream/consumers';
import type { Selectable } from 'kysely';
import type { Database } from '../database/open.js';
import { idsOf } from '../database/paging.js';
import { fromJson } from '../database/values.js';
import { HttpError, notFound } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { requireSample, type SampleRow } from '../samples/access.js';
import type { Services } from '../services.js';
import type { AnalysisTables } from './tables.js';

/** An annotation run with the analysis that it annotates. */
export interface Result {
  analysis: Selectable<AnalysisTables['analyses']>;
  run: Selectable<AnalysisTables['annotation_runs']>;
}

export type AnalysedSample = Result & { sample: SampleRow };

/** By the annotation run's id. */
export async function loadResults(db: Database, runIds: number[]): Promise<Map<number, Result>> {
  const runs = await db.selectFrom('annotation_runs').selectAll().where('id', 'in', runIds).execute();
  const analyses = await db
    .selectFrom('analyses')
    .selectAll()
    .where(
      'id',
      'in',
      idsOf(runs, (run) => run.analysis_id),
    )
    .execute();
  const analysesById = new Map(analyses.map((analysis) => [analysis.id, analysis]));
  return new Map(
    runs.flatMap((run) => {
      const analysis = analysesById.get(run.analysis_id);
      return analysis ? [[run.id, { analysis, run }]] : [];
    }),
  );
}

/** A sample with no result is an error and never an empty table, which would read as "no variants". */
export async function requireResult(context: Context, sampleId: number): Promise<AnalysedSample> {
  const sample = await requireSample(context, sampleId);
  const [result] = (await loadResults(context.db, [sample.annotation_run_id ?? 0])).values();
  if (!result) throw new HttpError(409, 'server:sample.notAnalysed', { name: sample.name });
  return { ...result, sample };
}

export function resultFileNames({ analysis, run }: Result): string[] {
  return [...new Set([...fromJson(run.files), ...fromJson(analysis.files)])].sort();
}

/** Where both have a file of one name, as with `provenance.json`, the annotation run's is the fuller. */
export function resultFileKey({ analysis, run }: Result, name: string): string {
  const holder = [run, analysis].find(({ files }) => fromJson(files).includes(name));
  if (!holder) throw notFound('server:sample.noSuchFile', name);
  return `${holder.storage_prefix}/${name}`;
}

export async function readResultJson<Content>(
  { storage }: Services,
  result: Result,
  name: string,
): Promise<Content> {
  return JSON.parse(await text(await storage.read(resultFileKey(result, name)))) as Content;
}
