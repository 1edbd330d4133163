// A tumour and the sample that it names as its matched normal.
import { isAlignmentName } from '../../../core/fastq/names.js';
import type { Database } from '../../platform/database/open.js';
import { fieldError } from '../../platform/errors.js';
import type { SampleRow } from '../access/samples.js';

export interface Pair {
  tumour: SampleRow;
  normal: SampleRow;
}

/** Those in which the sample is the tumour or the normal. A sample in the trash is in none. */
export async function pairsOf(db: Database, sample: SampleRow): Promise<Pair[]> {
  const others = await db
    .selectFrom('samples')
    .selectAll()
    .where((eb) => eb.or([eb('normal_id', '=', sample.id), eb('id', '=', sample.normal_id ?? 0)]))
    .where('project_id', '=', sample.project_id)
    .where('deleted', 'is', null)
    .orderBy('id')
    .execute();
  return others.map((other) =>
    other.id === sample.normal_id ? { tumour: sample, normal: other } : { tumour: other, normal: sample },
  );
}

async function isImportedVcf(db: Database, { import_file_id }: SampleRow): Promise<boolean> {
  if (import_file_id === null) return false;
  const file = await db
    .selectFrom('files')
    .select('name')
    .where('id', '=', import_file_id)
    .executeTakeFirst();
  return !isAlignmentName(file?.name ?? '');
}

async function faultOf(db: Database, { tumour, normal }: Pair): Promise<string | undefined> {
  if (tumour.id === normal.id) return 'itself';
  if (tumour.type_vc !== 'somat') return 'notTumour';
  if (normal.normal_id !== null) return 'isTumour';
  if (tumour.is_control || normal.is_control) return 'control';
  if (tumour.patient_id && normal.patient_id && tumour.patient_id !== normal.patient_id) return 'twoPatients';
  return (await isImportedVcf(db, tumour)) || (await isImportedVcf(db, normal)) ? 'vcf' : undefined;
}

/** In the transaction that saves the sample: refuses a pair that cannot be. */
export async function checkPairs(
  db: Database,
  sample: SampleRow,
  earlierNormalId: number | null,
): Promise<void> {
  const pairs = await pairsOf(db, sample);
  const isNewlyNamed = sample.normal_id !== null && sample.normal_id !== earlierNormalId;
  if (isNewlyNamed && !pairs.some(({ tumour }) => tumour.id === sample.id))
    throw fieldError('normal_id', 'pairs:refused.otherProject', { id: sample.normal_id! });
  for (const pair of pairs) {
    const fault = await faultOf(db, pair);
    const names = { tumour: pair.tumour.name, normal: pair.normal.name };
    if (fault) throw fieldError('normal_id', `pairs:refused.${fault}`, names);
  }
}

/** By the normal's id. A deleted one is left out. */
export async function namesOfNormals(
  db: Database,
  tumours: SampleRow[],
): Promise<Map<number | null, string>> {
  const ids = tumours.flatMap(({ normal_id }) => normal_id ?? []);
  if (ids.length === 0) return new Map();
  const normals = await db
    .selectFrom('samples')
    .select(['id', 'name'])
    .where('id', 'in', ids)
    .where('deleted', 'is', null)
    .execute();
  return new Map(normals.map(({ id, name }) => [id, name]));
}
