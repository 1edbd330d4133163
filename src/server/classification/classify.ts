import type { classification } from '../../core/contract/classification.js';
import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import type { Assessment } from '../../core/contract/mutations.js';
import type { VariantRow } from '../../core/variants/variant.js';
import { mayEdit } from '../accounts/authorship.js';
import type { AnalysedSample } from '../analyses/results.js';
import { fold } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import type { DatabaseRow } from '../mutations/access.js';
import { projectMutations } from '../mutations/classes.js';
import { identityOf } from '../mutations/identify.js';
import {
  amended,
  applyChanges,
  isReclassified,
  keyHash,
  loadAssessments,
  whileLocked,
} from '../mutations/records.js';
import { requireProject } from '../projects/access.js';
import { now } from '../services.js';
import { acceptedCriteria, loadDecided } from './decisions.js';

type Request = ParsedInputOf<typeof classification.classify>;

/** The caller's database of the project's name, which is made and attached if need be. */
async function ownDatabase(context: Context, projectId: number): Promise<number> {
  const { name, reference, assembly } = await requireProject(context, projectId);
  const identity = { owner_id: context.caller.id, folded: fold(name) };
  return context.db.transaction().execute(async (db) => {
    const database = await db
      .insertInto('mutation_databases')
      .values({ ...identity, name, reference, assembly, is_public: 0, created: now(context) })
      .onConflict((conflict) => conflict.columns(['owner_id', 'folded']).doUpdateSet(identity))
      .returningAll()
      .executeTakeFirstOrThrow();
    if (database.assembly !== assembly) throw fieldError('database', 'acmg:noDatabase');
    await db
      .insertInto('project_databases')
      .values({ project_id: projectId, database_id: database.id, attached: now(context) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return database.id;
  });
}

async function chooseDatabase(
  context: Context,
  projectId: number,
  { database, variant_id }: Request,
): Promise<number> {
  const { db } = context;
  const attached: DatabaseRow[] = await db
    .selectFrom('mutation_databases')
    .selectAll()
    .where(
      'id',
      'in',
      db.selectFrom('project_databases').select('database_id').where('project_id', '=', projectId),
    )
    .orderBy('id')
    .execute();
  const editable = attached.filter((each) => mayEdit(context, each)).map(({ id }) => id);
  if (database && !editable.includes(database)) throw fieldError('database', 'acmg:noDatabase');
  const holders = await projectMutations(db, projectId)
    .select('database_id')
    .where('key_hash', '=', keyHash(variant_id))
    .execute();
  const holding = editable.find((id) => holders.some(({ database_id }) => database_id === id));
  return database ?? holding ?? editable[0] ?? ownDatabase(context, projectId);
}

/** The criteria that the reviewer has accepted go into the history with the reason. */
export async function classify(
  outer: Context,
  result: AnalysedSample,
  row: VariantRow,
  request: Request,
): Promise<void> {
  const { pathogen_class, clinical_relevance, conclusion, long_conclusion, description, reason } = request;
  if (
    [pathogen_class, clinical_relevance, conclusion, long_conclusion, description].every(
      (value) => value === undefined,
    )
  )
    throw fieldError('pathogen_class', 'core:validation.required');
  const { type_vc: type, project_id } = result.sample;
  const given: Partial<Assessment> = {
    ...{ pathogen_class, clinical_relevance },
    ...{
      [`${type}_conclusion`]: conclusion,
      [`${type}_long_conclusion`]: long_conclusion,
      [`${type}_description`]: description,
    },
  };
  const criteria = acceptedCriteria((await loadDecided(outer.db, result)).get(row.id));
  const databaseId = await chooseDatabase(outer, project_id, request);
  await whileLocked(outer, databaseId, async (context) => {
    const before = (await loadAssessments(context.db, databaseId, [row.id])).get(row.id) ?? null;
    const after = amended(before, { ...given, ...(!before && { mutation_type: type }) });
    if (before && isReclassified(before, after) && !reason)
      throw fieldError('reason', 'mutations:mutation.reasonRequired');
    const why = [reason, criteria && `ACMG: ${criteria}`].filter(Boolean).join('\n');
    await applyChanges(
      context,
      databaseId,
      [{ variant: identityOf({ ...row, key: row.id }), before, after }],
      why,
    );
  });
}
