import type { RuleSet } from '../../core/variants/rule-set.js';
import type { Annotated, Annotator } from '../annotation/annotator.js';
import { neighboursOf } from './neighbours.js';
import { ruleSetFor } from './rule-sets/choose.js';
import type { Evidence } from './suggestion.js';

/** All that the sources say around a variant. `own` are the laboratory's rule sets, the one to prefer first. */
export async function evidenceOf(
  annotator: Annotator,
  target: Annotated,
  own: RuleSet[] = [],
): Promise<Evidence & { rules?: RuleSet }> {
  const gene = target.effects[0]?.placed.transcript.gene;
  return {
    target,
    neighbours: await neighboursOf(annotator, target),
    rules: ruleSetFor(target, own),
    diseases: gene && annotator.diseasesOf(gene.symbol),
    haploinsufficiency: gene && annotator.largeEvents.dosage?.ofGene(gene)?.haploinsufficiency,
  };
}
