// Which calls in a listed gene are to be reported.
import type { VariantRow } from '../../core/variants/variant.js';
import { NOT_BY_LOSS, ruleOf } from './list.js';

/** A call that is known to be pathogenic, or else is rare and breaks the gene. */
export interface Suspect {
  row: Pick<VariantRow, 'id' | 'hz' | 'cdna' | 'worst_impact'>;
  isKnown: boolean;
}

const isOnEveryCopy = ({ row }: Suspect) => row.hz === 'hom' || row.hz === 'hemi';

/** Two heterozygous calls count, since only a person can tell that they lie on one copy. So does one of unknown zygosity. */
export function reportable<Call extends Suspect>(gene: string, suspects: Call[]): Call[] {
  const alleles = suspects.filter(({ isKnown }) => isKnown || !NOT_BY_LOSS.includes(gene));
  const mayBeOnBoth = (call: Suspect) => isOnEveryCopy(call) || call.row.hz === null;
  switch (ruleOf(gene)) {
    case 'any':
      return alleles;
    case 'two_alleles':
      return alleles.length > 1 ? alleles : alleles.filter(mayBeOnBoth);
    case 'truncating':
      return alleles.filter(({ row }) => row.worst_impact === 'HIGH');
    case 'c282y':
      return suspects.filter((call) => call.row.cdna === 'c.845G>A' && mayBeOnBoth(call));
  }
}
