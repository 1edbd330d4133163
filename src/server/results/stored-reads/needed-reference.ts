import { InputError } from '../../../core/errors.js';
import type { Database } from '../../platform/database/open.js';

const MAX_NAMED = 5;

/** Refuses the removal of a reference that stored reads are aligned to: they are shown on its bases and genes. */
export async function requireUnneededReference(db: Database, name: string): Promise<void> {
  const samples = await db
    .selectFrom('samples')
    .select('name')
    .where('id', 'in', db.selectFrom('analyses').select('sample_id').where('cram_reference', '=', name))
    .orderBy('id')
    .execute();
  if (samples.length === 0) return;
  const names = samples.slice(0, MAX_NAMED).map((sample) => sample.name);
  if (samples.length > MAX_NAMED) names.push('…');
  throw new InputError('disk:referenceNeeded', { name, samples: samples.length, names: names.join(', ') });
}
