import { sql } from 'kysely';
import { PURGED_NAME } from '../../laboratory/access/purged.js';
import { listsOfSample } from '../../laboratory/samples/phenotype-lists.js';
import type { Engine } from '../../platform/database/migrate.js';
import type { Database } from '../../platform/database/open.js';
import { tableNames, type AnyDatabase } from '../../platform/database/snapshot.js';
import { toJson } from '../../platform/database/values.js';
import { eraseSampleInputs } from './erase-inputs.js';
import type { Traces } from './traces.js';

/** Every other table that has a `sample_id` loses a purged sample's rows, so a new one cannot be forgotten. */
export const TABLES_THAT_STAY: Record<string, string> = {
  signed_reports: 'What was signed is a medical record, and is never changed',
  analyses: 'Those behind a signed report stay; the others go with their files',
  audit_events: 'Who did what and when. The inputs are kept apart, and erased',
  jobs: 'The ledger names them. What they were given and how they failed is erased',
  validations: "A pipeline's accuracy, which outlives the sample. Its name and the comment are erased",
};

/** The optional columns of a sample that stay. Every other is cleared. */
const SAMPLE_COLUMNS_THAT_STAY = ['id', 'deleted', 'purged'];

async function columnsOf(db: Database, engine: Engine, table: string) {
  type Column = { name: string; is_optional: number };
  const query =
    engine === 'sqlite'
      ? sql<Column>`select name, 1 - "notnull" as is_optional from pragma_table_info(${table})`
      : sql<Column>`
          select column_name as name, case when is_nullable = 'YES' then 1 else 0 end as is_optional
          from information_schema.columns where table_schema = current_schema() and table_name = ${table}`;
  return (await query.execute(db)).rows;
}

/** Those that the samples had, that name them, or that were once typed for a sample, unless a sample still has them. */
async function erasePhenotypes(db: Database, { samples, mentions }: Traces): Promise<void> {
  const ids = samples.map(({ id }) => id);
  const had = await db.deleteFrom('sample_phenotypes').where('sample_id', 'in', ids).returningAll().execute();
  const hadIds = new Set(had.map(({ phenotype_id }) => phenotype_id));
  const lists = new Set<string | null>([null]);
  for (const id of ids) for (const list of await listsOfSample(db, id)) lists.add(list);
  const unused = await db
    .selectFrom('phenotypes')
    .selectAll()
    .where('id', 'not in', db.selectFrom('sample_phenotypes').select('phenotype_id'))
    .execute();
  for (const { id, name, list, is_from_sample, is_retired } of unused)
    if (hadIds.has(id) || (lists.has(list) && (is_from_sample || is_retired || mentions.areIn(name))))
      await db.deleteFrom('phenotypes').where('id', '=', id).execute();
}

/** Call it in a transaction, once all that `traces` leads to is gone: after it they cannot be found again. */
export async function eraseRows(db: Database, engine: Engine, traces: Traces): Promise<void> {
  const ids = traces.samples.map(({ id }) => id);
  const anyTable = db as unknown as AnyDatabase;
  await erasePhenotypes(db, traces);
  await eraseSampleInputs(db, ids);
  for (const table of await tableNames(anyTable, engine)) {
    if (Object.hasOwn(TABLES_THAT_STAY, table)) continue;
    if ((await columnsOf(db, engine, table)).some(({ name }) => name === 'sample_id'))
      await anyTable.deleteFrom(table).where('sample_id', 'in', ids).execute();
  }

  const optional = (await columnsOf(db, engine, 'samples')).filter(
    ({ name, is_optional }) => is_optional && !SAMPLE_COLUMNS_THAT_STAY.includes(name),
  );
  await db
    .updateTable('samples')
    .set(Object.fromEntries(optional.map(({ name }) => [name, null])))
    .set({ name: PURGED_NAME, folded: '', gender: 'unknown', patient: toJson({}), patient_folded: '' })
    .where('id', 'in', ids)
    .execute();
  await db
    .updateTable('validations')
    .set({ sample_name: PURGED_NAME, folded: '', comment: '' })
    .where('sample_id', 'in', ids)
    .execute();
  await db
    .updateTable('files')
    .set({ name: PURGED_NAME, folded: '', link_path: null, fingerprint: null, upload_session: null })
    .where('id', 'in', [0, ...traces.files.map(({ id }) => id)])
    .where('status', '=', 'deleted')
    .execute();
}
