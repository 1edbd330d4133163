// A new result may call an event with its breakpoints a few bases off, and so under another key.
import { matchKeys, mayShift } from '../../../core/findings/registry.js';
import type { PlacedRow } from '../../../core/variants/variant.js';
import { contextOf } from '../../laboratory/login/caller.js';
import type { Database } from '../../platform/database/open.js';
import { digestOf } from '../../platform/digest.js';
import { notify, type Events } from '../../platform/events.js';
import type { Services } from '../../platform/services.js';
import { Parameters } from '../../results/parquet/engine.js';
import { runFiles } from '../../results/parquet/run-files.js';
import { lockRow, resultOf, type AnalysedSample } from '../../results/published/results.js';
import { shiftingKeys } from '../../results/variants/kinds.js';
import { conclude, projectRecords } from '../mutations/conclusions.js';
import { identityOf } from '../mutations/identify.js';
import { createOwnDatabase, findOwnDatabase } from '../mutations/own-database.js';
import { amended, applyChanges, lockDatabase } from '../mutations/records.js';
import { disputedScales } from '../mutations/standing.js';
import { textsOf } from './classify.js';

declare module '../../platform/events.js' {
  interface Events {
    /** In the transaction that moves what people have said of it. */
    findingMoved: { sampleId: number; from: string; to: string };
  }
}

/** Each keeps what people say of one sample's finding, under its key. */
const KEYED_TABLES = ['decisions', 'variant_remarks', 'criterion_decisions'] as const;

async function keysSpokenOf(db: Database, { sample, analysis }: AnalysedSample): Promise<string[]> {
  const keys = new Set<string>();
  for (const table of KEYED_TABLES) {
    const rows = await db
      .selectFrom(table)
      .select('variant_key')
      .where((eb) => eb.and({ sample_id: sample.id, assembly: analysis.assembly }))
      .execute();
    for (const { variant_key } of rows) keys.add(variant_key);
  }
  return [...keys];
}

type Call = PlacedRow & { run: number };

/** As the sample's latest result that has each of them called it. */
async function latestCalls(
  services: Pick<Services, 'db' | 'storage' | 'variants'>,
  sampleId: number,
  keys: string[],
): Promise<Map<string, Call>> {
  const runs = await services.db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .select(['annotation_runs.id as run', 'annotation_runs.storage_prefix'])
    .where('analyses.sample_id', '=', sampleId)
    .execute();
  const parameters = new Parameters();
  const query = `select * exclude (transcripts, evidence) from ${await runFiles(services, runs)}
    where id in (${keys.map((key) => parameters.add(key)).join(', ')}) order by run`;
  const calls = await services.variants.use((duckDb) => duckDb.rows<Call>(query, parameters));
  return new Map(calls.map((call) => [call.id, call]));
}

/** A few bases more may take a splice site, and what was said of the shorter event then no longer holds. */
const hasSameEffect = (a: Call | undefined, b: Call | undefined) =>
  a !== undefined && b !== undefined && a.genes === b.genes && a.func === b.func && a.exon === b.exon;

/** The new key gets a record of its own, so that either can be classed anew without the other. A dispute is not carried. */
async function carryClass(
  services: Services,
  { sample }: AnalysedSample,
  from: string,
  to: Call,
  userId: number,
): Promise<void> {
  const { db } = services;
  const records = await projectRecords(db, sample.project_id, [from, to.id]);
  const earlier = records.get(from);
  if (!earlier || records.has(to.id) || disputedScales(earlier).length > 0) return;
  const context = await contextOf(services, userId, 'en');
  const project = await db
    .selectFrom('projects')
    .selectAll()
    .where('id', '=', sample.project_id)
    .executeTakeFirstOrThrow();
  const database = (await findOwnDatabase(db, project.id)) ?? (await createOwnDatabase(services, project));
  await lockDatabase(db, database.id);
  const { pathogen_class, clinical_relevance, ...texts } = conclude(earlier, sample.type_vc);
  const after = amended(null, {
    pathogen_class,
    clinical_relevance,
    mutation_type: sample.type_vc,
    ...textsOf(sample.type_vc, texts),
  });
  const variant = identityOf({ ...to, key: to.id });
  await applyChanges(context, database.id, [{ variant, before: null, after }], `${from} → ${to.id}`);
}

/** Two findings' decisions are never merged. One that cannot follow stays, and shows as no longer called. */
export async function followMovedFindings(
  services: Services,
  { sampleId, userId }: Events['resultChanged'],
): Promise<void> {
  const { db } = services;
  const result = await resultOf(services, await lockRow(db, sampleId));
  if (result?.sample.status !== 'open') return;
  const spoken = (await keysSpokenOf(db, result)).filter(mayShift);
  if (spoken.length === 0) return;
  const moves = [...matchKeys(spoken, await shiftingKeys(services, result))];
  if (moves.length === 0) return;
  const calls = await latestCalls(services, sampleId, moves.flat());
  const isOnlyClaim = (to: string) =>
    !spoken.includes(to) && moves.filter((move) => move[1] === to).length === 1;
  for (const [from, to] of moves) {
    if (!isOnlyClaim(to) || !hasSameEffect(calls.get(from), calls.get(to))) continue;
    const identity = { sample_id: sampleId, assembly: result.analysis.assembly, key_hash: digestOf(from) };
    for (const table of KEYED_TABLES)
      await db
        .updateTable(table)
        .set({ variant_key: to, key_hash: digestOf(to) })
        .where((eb) => eb.and(identity))
        .execute();
    await carryClass(services, result, from, calls.get(to)!, userId);
    await notify(services, 'findingMoved', { sampleId, from, to });
  }
}
