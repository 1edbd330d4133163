import type { RuleSet } from '../../../core/variants/rule-set.js';
import type { Annotated } from '../../sources/reader.js';
import { PUBLISHED_RULE_SETS } from './published.js';

/** The first of a laboratory's own sets that names the gene, else a published one. Undefined for the general rules. */
export function ruleSetFor({ contig, row, effects }: Annotated, own: RuleSet[] = []): RuleSet | undefined {
  const symbol = effects[0]?.placed.transcript.gene.symbol ?? row.gene;
  const naming = (name: string | null) =>
    [...own, ...PUBLISHED_RULE_SETS].find(({ genes }) =>
      genes.some((gene) => gene.toUpperCase() === name?.toUpperCase()),
    );
  return naming(symbol) ?? (contig === 'MT' ? naming('chrM') : undefined);
}
