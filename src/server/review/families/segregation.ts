// The family's part of a variant's worksheet.
import type { VariantRow } from '../../../core/variants/variant.js';
import type { Segregation } from '../../../genomics/classification/segregation.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { genotypesAtVariant } from './at-variant.js';
import { comparePair } from './kinship.js';
import { type Kin, loadFamily, statusOf, witnessesOf } from './pedigree.js';

/** `partnerId` is the patient's second allele of the gene. */
export async function segregationOf(
  context: VariantReader,
  result: AnalysedSample,
  row: VariantRow,
  partnerId: string | undefined,
): Promise<Segregation> {
  const witnesses: Kin[] = [];
  for (const kin of witnessesOf((await loadFamily(context, result.sample)).filter((each) => each.result))) {
    const isTwin =
      kin.role === 'sibling' && (await comparePair(context, result, kin.result!)).relation === 'same';
    if (!isTwin) witnesses.push(kin);
  }
  const here = await genotypesAtVariant(context, result, witnesses, row.id);
  const there = partnerId ? await genotypesAtVariant(context, result, witnesses, partnerId) : undefined;
  return {
    isPatientAffected: affectedOf(result.sample),
    isOnEveryCopy: row.hz === 'hom' || row.hz === 'hemi',
    relatives: witnesses.map((kin) => ({
      ...statusOf(kin, result.sample),
      role: kin.role,
      genotype: here.get(kin.sample.id)?.genotype ?? 'no_call',
      partner: there && (there.get(kin.sample.id)?.genotype ?? 'no_call'),
    })),
  };
}
