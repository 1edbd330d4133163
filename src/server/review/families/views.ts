import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { families, Relative } from '../../../core/contract/families.js';
import { translate } from '../../../core/i18n/translate.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { resultOf } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { deletedParents, deletedParentWarning } from './deleted-parents.js';
import { hasReads } from './genotypes.js';
import { comparePair, mendelWarnings, pairWarnings } from './kinship.js';
import { loadKin } from './pedigree.js';

export async function familyView(
  context: VariantReader & Pick<Context, 'language'>,
  { id }: ParsedInputOf<typeof families.get>,
): Promise<ReplyOf<typeof families.get>> {
  const sample = await requireSample(context, id);
  const own = await resultOf(context, sample);
  const deleted_parents = await deletedParents(context.db, sample);
  const relatives: Relative[] = [];
  const warnings = deleted_parents.map(deletedParentWarning);
  for (const kin of await loadKin(context, sample)) {
    const {
      role,
      result,
      sample: { id, name, gender },
    } = kin;
    const pair = own && result ? await comparePair(context, own, result) : null;
    const has_reads = result !== undefined && hasReads(result);
    relatives.push({
      id,
      name,
      role,
      gender,
      affected: affectedOf(kin.sample),
      is_analysed: result !== undefined,
      has_reads,
      pair,
    });
    warnings.push(...pairWarnings(kin, pair));
  }
  if (own && relatives.some(({ role }) => role !== 'child'))
    warnings.push(...(await mendelWarnings(context, own)));
  // Counting Mendel's errors names a deleted parent again.
  const texts = new Set(warnings.map((warning) => translate(context.language, warning)));
  return { relatives, deleted_parents, warnings: [...texts] };
}
