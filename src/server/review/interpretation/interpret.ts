import {
  interpretationSettingsSchema,
  type InterpretationSettings,
} from '../../../core/contract/interpretation.js';
import { toFailure } from '../../../core/errors.js';
import { usableFilter } from '../../../core/filter/saved.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { runControls } from '../../laboratory/samples/controls.js';
import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Listener } from '../../platform/events.js';
import type { Services } from '../../platform/services.js';
import { quoteName } from '../../results/parquet/duckdb.js';
import { Parameters } from '../../results/parquet/engine.js';
import { loadResults, type AnalysedSample } from '../../results/published/results.js';
import { Selection } from '../../results/variants/selection.js';
import { VariantView } from '../../results/variants/variant-view.js';
import { projectMutations } from '../mutations/classes.js';
import { databasesOfProjects } from '../mutations/project-databases.js';
import { batchesOf } from '../mutations/records.js';
import { outcomeJoin } from './outcome.js';
import { reviewJoins } from './review-joins.js';
import { CANDIDATE_COLUMNS, judgeCall, qcObstacles, type Candidate } from './rules.js';
import type { Outcome } from './tables.js';

const HAS_A_CLASS = 'coalesce("xMD", "clinvar_CLNSIG", "clinvar_SCI") is not null';

/** The panel's settings as they are now; undefined unless both its switch and the project's are on. */
async function activeSettings(db: Database, sample: SampleRow): Promise<InterpretationSettings | undefined> {
  const project = await db
    .selectFrom('projects')
    .selectAll()
    .where('id', '=', sample.project_id)
    .executeTakeFirstOrThrow();
  const panel = await db
    .selectFrom('panels')
    .select('settings')
    .where('id', '=', sample.panel_id ?? project.panel_id ?? 0)
    .executeTakeFirst();
  const settings = panel && interpretationSettingsSchema.parse(fromJson(panel.settings));
  return project.ai && settings?.ai ? settings : undefined;
}

/** The project's own database counts only while it holds something, since nobody chose it as a source. */
async function hasDatabase(db: Database, projectId: number): Promise<boolean> {
  const databases = await databasesOfProjects(db, [projectId]);
  if (databases.some(({ is_own }) => !is_own)) return true;
  return (await projectMutations(db, projectId).select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** Finding nothing in a source that is not there must not look like finding nothing. */
async function missingSources(
  db: Database,
  { sample, run }: AnalysedSample,
  { report_source }: InterpretationSettings,
) {
  const missing: Message[] = [];
  if (report_source !== 'clinvar' && !(await hasDatabase(db, sample.project_id)))
    missing.push({ key: 'mutations:ai.noDatabases' });
  if (report_source !== 'databases' && fromJson(run.not_loaded).includes('clinvar'))
    missing.push({ key: 'mutations:ai.noClinvar' });
  return { missing, hasNone: missing.length === (report_source === 'both' ? 2 : 1) };
}

async function judgeSample(
  services: Pick<Services, 'config' | 'db' | 'geneLists' | 'log' | 'storage' | 'variants'>,
  result: AnalysedSample,
  settings: InterpretationSettings,
): Promise<Outcome> {
  const { db } = services;
  const { sample, analysis } = result;
  const obstacles = qcObstacles(fromJson(analysis.qc_summary), sample.type_vc, settings);
  if ((await runControls(db, [sample])).get(sample.id) === 'fail')
    obstacles.push({ key: 'mutations:ai.controlFailed' });
  const { missing, hasNone } = await missingSources(db, result, settings);
  const outcome: Outcome = {
    status: 'done',
    reasons: [...obstacles, ...missing],
    included: [],
    flagged: [],
    settings,
  };
  if (obstacles.length > 0 || hasNone) return { ...outcome, status: 'manual' };

  const view = await VariantView.open(services, result, [
    ...(await reviewJoins(services, result)),
    outcomeJoin(result, outcome),
  ]);
  try {
    const { filter, warnings } = usableFilter(settings.report_filter);
    const selection = new Selection(result, { filter });
    const { config, storage, geneLists } = services;
    await selection.resolveGenes({ db, config, storage, geneLists });
    await selection.checkValues(services);
    outcome.reasons.push(...warnings, ...selection.warnings());
    const calls = await services.variants.use(async (duckDb) => {
      await view.create(duckDb);
      const parameters = new Parameters();
      const columns = CANDIDATE_COLUMNS.map(quoteName).join(', ');
      return duckDb.rows<Candidate>(
        `select ${columns} from variants where ${HAS_A_CLASS} and ${selection.where(parameters)} order by ordinal`,
        parameters,
      );
    });
    for (const call of calls) {
      const reasons = judgeCall(call, sample.type_vc, settings);
      if (reasons?.length) outcome.flagged.push({ variant_id: call.id, reasons });
      else if (reasons) outcome.included.push(call.id);
    }
    return outcome;
  } catch (error) {
    // The analysis is sound, and must not be lost with this.
    services.log.error({ err: error, sample: sample.id }, 'Could not interpret a sample');
    return { ...outcome, status: 'manual', reasons: [toFailure(error)] };
  }
}

/** Replaces what the rules chose before. Returns the keys that went in: those on which no person has decided. */
async function chooseForReport(
  services: Pick<Services, 'clock' | 'db'>,
  { sample, analysis }: AnalysedSample,
  keys: string[],
  userId: number,
): Promise<string[]> {
  const { db } = services;
  const ofSample = { sample_id: sample.id, assembly: analysis.assembly };
  await db
    .updateTable('decisions')
    .set({ in_report: 0, decided_by: 'nobody' })
    .where((eb) => eb.and({ ...ofSample, decided_by: 'rules' }))
    .execute();
  const choice = { in_report: 1, decided_by: 'rules' } as const;
  const common = { ...ofSample, ...choice, comment: '', user_id: userId, updated: now(services) };
  const chosen = new Set<string>();
  for (const batch of batchesOf([...new Set(keys)])) {
    const rows = await db
      .insertInto('decisions')
      .values(batch.map((key) => ({ ...common, key_hash: digestOf(key), variant_key: key })))
      .onConflict((conflict) =>
        conflict
          .columns(['sample_id', 'assembly', 'key_hash'])
          .doUpdateSet(choice)
          .where('decisions.decided_by', '!=', 'person'),
      )
      .returning('variant_key')
      .execute();
    for (const { variant_key } of rows) chosen.add(variant_key);
  }
  return keys.filter((key) => chosen.has(key));
}

/**
 * Interprets a sample's current result, if it is open and `ai` is on; false if not. `services.db` is a transaction
 * that has locked the sample. It is the one that publishes a result, so that none is ever seen uninterpreted.
 */
export async function interpretSample(
  services: Services,
  sampleId: number,
  userId: number,
): Promise<boolean> {
  const { db } = services;
  const sample = await db
    .selectFrom('samples')
    .selectAll()
    .where('id', '=', sampleId)
    .executeTakeFirstOrThrow();
  const settings = sample.status === 'open' && !sample.is_control && (await activeSettings(db, sample));
  if (!settings) return false;
  const [current] = (await loadResults(db, [sample.annotation_run_id ?? 0])).values();
  if (!current) return false;
  const result = { ...current, sample };
  const outcome = await judgeSample(services, result, settings);
  const included = await chooseForReport(services, result, outcome.included, userId);
  const record = {
    annotation_run_id: result.run.id,
    outcome: toJson({ ...outcome, included }),
    created: now(services),
  };
  await db
    .insertInto('interpretations')
    .values({ sample_id: sampleId, ...record })
    .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(record))
    .execute();
  return true;
}

export const interpretChangedResult: Listener<'resultChanged'> = (services, { sampleId, userId }) =>
  interpretSample(services, sampleId, userId);
