import type { MutationType } from '../../core/analysis/kinds.js';
import type { Assessment } from '../../core/contract/mutations.js';
import type { PathogenClass } from '../../core/variants/classes.js';
import type { AnalysedSample } from '../analyses/results.js';
import type { Services } from '../services.js';
import { mostSevere, projectMutations } from './classes.js';
import { fromJson } from '../database/values.js';
import { batchesOf, keyHash } from './records.js';

export interface Conclusion {
  pathogen_class: PathogenClass;
  clinical_relevance: number | null;
  conclusion: string;
  long_conclusion: string;
  description: string;
}

/** `assessments` are the newest first. A text that argues for a milder class never stands under a severer one. */
function conclude(assessments: Assessment[], type: MutationType): Conclusion {
  const classes = mostSevere(assessments);
  const byRelevance = type === 'somat' && classes.clinical_relevance !== null;
  const agreeing = assessments.filter((each) =>
    byRelevance
      ? each.clinical_relevance === classes.clinical_relevance
      : each.pathogen_class === classes.pathogen_class,
  );
  const textOf = (field: 'conclusion' | 'long_conclusion' | 'description') =>
    agreeing.map((each) => each[`${type}_${field}`]).find(Boolean) ?? '';
  return {
    ...classes,
    conclusion: textOf('conclusion'),
    long_conclusion: textOf('long_conclusion'),
    description: textOf('description'),
  };
}

/** What the project's databases say of these variants, for the sample's type. One that none holds is left out. */
export async function conclusionsFor(
  { db }: Pick<Services, 'db'>,
  { sample }: Pick<AnalysedSample, 'sample'>,
  variantIds: string[],
): Promise<Map<string, Conclusion>> {
  const found = new Map<string, Assessment[]>();
  for (const batch of batchesOf([...new Set(variantIds)])) {
    const rows = await projectMutations(db, sample.project_id)
      .select(['cpra', 'assessment'])
      .where('key_hash', 'in', batch.map(keyHash))
      .orderBy('updated', 'desc')
      .execute();
    for (const { cpra, assessment } of rows)
      found.set(cpra, [...(found.get(cpra) ?? []), fromJson(assessment)]);
  }
  return new Map([...found].map(([key, assessments]) => [key, conclude(assessments, sample.type_vc)]));
}
