import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { Join } from '../../results/variants/variant-view.js';
import { decisionsJoin } from '../decisions/join.js';
import { classesJoin } from '../mutations/classes.js';

/** In-report, comments and the classes of the project's databases. */
export async function reviewJoins(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
): Promise<Join[]> {
  return [await decisionsJoin(services, result), await classesJoin(services, result)];
}
