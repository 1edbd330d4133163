import type { Database } from '../../platform/database/open.js';
import type { SampleRow } from '../access/samples.js';
import type { FormerField } from './tables.js';

/** In the transaction of an edit. Before there is a result, a changed sex or patient is only a slip put right. */
export async function keepFormerValues(db: Database, before: SampleRow, after: SampleRow): Promise<void> {
  const isAnalysed = before.annotation_run_id !== null;
  const hasLeftRun = before.run !== after.run;
  const left: Record<FormerField, string | null | false> = {
    run: hasLeftRun && before.run,
    gender: isAnalysed && before.gender !== after.gender && before.gender !== 'unknown' && before.gender,
    patient_id: isAnalysed && before.patient_id !== after.patient_id && before.patient_id,
    control_of: isAnalysed && before.is_control === 1 && (hasLeftRun || after.is_control === 0) && before.run,
  };
  for (const field of Object.keys(left) as FormerField[]) {
    const value = left[field];
    if (!value) continue;
    await db
      .insertInto('former_values')
      .values({ sample_id: before.id, field, value })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function formerValues(db: Database, sample_id: number, field: FormerField): Promise<string[]> {
  const rows = await db
    .selectFrom('former_values')
    .select('value')
    .where((eb) => eb.and({ sample_id, field }))
    .orderBy('value')
    .execute();
  return rows.map(({ value }) => value);
}

/** The sequencing runs that a sample is or was said to be from. */
export async function runsOf(db: Database, { id, run }: SampleRow): Promise<string[]> {
  return [...new Set([...(run === null ? [] : [run]), ...(await formerValues(db, id, 'run'))])];
}
