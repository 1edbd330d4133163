import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { type families, type Relative, type FamilyMember } from '../../../core/contract/families.js';
import { translate } from '../../../core/i18n/translate.js';
import { isParentRole, isBloodRole } from '../../../core/variants/inheritance.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { requireSample, type SampleRow } from '../../laboratory/access/samples.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { resultOf, requireResult } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { requireVariant } from '../../results/variants/query.js';
import { type Typed, genotypesAtVariant } from './at-variant.js';
import { deletedParents, deletedParentWarning } from './deleted-parents.js';
import { hasReads, calledGenotype } from './genotypes.js';
import { comparePair, mendelWarnings, pairWarnings } from './kinship.js';
import { loadFamily } from './pedigree.js';
import { removedReadsWarnings } from './removed-reads.js';

function memberOf(sample: SampleRow, typed: Typed | undefined): FamilyMember {
  const { id, name, gender, father_id, mother_id } = sample;
  const reads = typed?.alt != null && typed.depth ? `${typed.alt}/${typed.depth}` : null;
  return {
    id,
    name,
    gender,
    father_id,
    mother_id,
    affected: affectedOf(sample),
    genotype: typed?.genotype ?? null,
    reads,
  };
}

function ownGenotype({ hz, filter, allele_depth, read_depth }: VariantRow): Typed {
  return { genotype: calledGenotype({ hz, filter }) ?? 'unclear', alt: allele_depth, depth: read_depth };
}

export async function familyView(
  context: VariantReader & Pick<Context, 'language'>,
  { id, variant_id }: ParsedInputOf<typeof families.get>,
): Promise<ReplyOf<typeof families.get>> {
  const sample = await requireSample(context, id);
  const own = variant_id ? await requireResult(context, id) : await resultOf(context, sample);
  const family = await loadFamily(context, sample);
  const row = own && variant_id ? await requireVariant(context, own, variant_id) : undefined;
  const typed = own && row && (await genotypesAtVariant(context, own, family, row.id));
  const deleted_parents = await deletedParents(context.db, sample);
  const relatives: Relative[] = [];
  const warnings = [...deleted_parents.map(deletedParentWarning), ...removedReadsWarnings(family)];
  for (const kin of family) {
    const { role, result } = kin;
    const pair = own && result ? await comparePair(context, own, result) : null;
    relatives.push({
      ...memberOf(kin.sample, typed?.get(kin.sample.id)),
      role,
      is_analysed: result !== undefined,
      has_reads: result !== undefined && hasReads(result),
      pair,
    });
    warnings.push(...pairWarnings(kin, pair));
  }
  // One variant's page does not wait for a count over all of them.
  if (own && !row && relatives.some(({ role }) => isParentRole(role)))
    warnings.push(...(await mendelWarnings(context, own)));
  // Counting Mendel's errors names a deleted parent again.
  const texts = new Set(warnings.map((warning) => translate(context.language, warning)));
  return {
    patient: memberOf(sample, row && ownGenotype(row)),
    relatives: relatives.filter(({ role }) => isBloodRole(role)),
    in_laws: relatives.filter(({ role }) => !isBloodRole(role)),
    deleted_parents,
    warnings: [...texts],
  };
}
