import { printFilter } from '../../../core/filter/print.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { GROUP_OF_CLASS } from '../../../genomics/classification/clinvar-classes.js';
import type { CaseFacts } from '../../../genomics/classification/suggestion.js';
import { phaseOf } from '../../../genomics/inheritance/phase.js';
import type { Scope } from '../../laboratory/access/projects.js';
import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { refutedKeys } from '../decisions/refuted.js';
import { comparePair } from '../families/kinship.js';
import { loadKin } from '../families/pedigree.js';
import { segregationOf } from '../families/segregation.js';

const MAX_PARTNERS = 20;

export async function deNovoOf(
  context: Scope & Pick<Services, 'storage'>,
  result: AnalysedSample,
  row: VariantRow,
): Promise<CaseFacts['deNovo']> {
  if (!row.models?.includes('sporadic')) {
    const isOpen = (row.father ?? row.mother) === null || row.possible_models?.includes('sporadic');
    return isOpen ? undefined : 'no';
  }
  const parents = (await loadKin(context, result.sample)).flatMap(
    (kin) => (kin.role !== 'child' && kin.result) || [],
  );
  const pairs = await Promise.all(parents.map((parent) => comparePair(context, result, parent)));
  return pairs.filter(({ relation }) => relation === 'parent_child').length === 2 ? 'proved' : 'assumed';
}

export async function caseFactsOf(
  context: VariantReader,
  result: AnalysedSample,
  row: VariantRow,
): Promise<CaseFacts> {
  const inGene = printFilter({ kind: 'compare', column: 'gene', operator: '=', value: row.gene ?? '' });
  const selection = new Selection(result, {
    filter: `${inGene} and is known_pathogenic and hz = het and filter = PASS`,
  });
  const { rows } =
    row.gene && row.hz === 'het'
      ? await queryVariants(context, result, selection, { offset: 0, limit: MAX_PARTNERS })
      : { rows: [] };
  const refuted = await refutedKeys(context.db, result);
  const others = rows.filter(({ id }) => id !== row.id && !refuted.includes(id));
  const [second] = (['trans', 'unknown'] as const).flatMap((phase) =>
    others.filter((other) => phaseOf(row, other) === phase),
  );
  return {
    segregation:
      result.sample.type_vc === 'somat' ? undefined : await segregationOf(context, result, row, second?.id),
    isHomozygous: row.hz === 'hom',
    isClassedPathogenic: GROUP_OF_CLASS[(row.xMD ?? 'NOCLASS') as PathogenClass] === 'pathogenic',
    deNovo: await deNovoOf(context, result, row),
    partners: others.map((other) => ({ name: other.cdna ?? other.id, phase: phaseOf(row, other) })),
  };
}
