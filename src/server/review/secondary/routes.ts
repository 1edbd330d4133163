import type { cascade, VariantAnswer } from '../../../core/contract/cascade.js';
import type { analyses } from '../../../core/contract/samples.js';
import { requireSample } from '../../laboratory/access/samples.js';
import type { Handler } from '../../platform/requests/handler.js';
import { resultFile, readsFile } from '../../results/analyses/files.js';
import { requireResult, resultOf, isReadsFile } from '../../results/published/results.js';
import { askSample } from '../cascade/answers.js';
import { shownFileKey } from './calls-file.js';
import { hiddenKeys, hiddenOf } from './declined.js';

export const shownFile: Handler<typeof analyses.file> = async (context, { id, name }) => {
  const result = await requireResult(context, id);
  if (isReadsFile(name)) return readsFile(context, result, name);
  return resultFile(context, result, { name, key: await shownFileKey(context, result, name) });
};

/** A question about a hidden gene gets one answer, whatever the sample has. */
export const shownAnswers: Handler<typeof cascade.ask> = async (context, input) => {
  const { results } = await askSample(context, input);
  const result = await resultOf(context, await requireSample(context, input.id));
  const { genes = [] } = (result && (await hiddenOf(context, result))) ?? {};
  const keys = await hiddenKeys(context, result);
  const unanswered = { call: null, zygosity: null, allele_depth: null, read_depth: null, limit: null };
  const shown = results.map((answer): VariantAnswer => {
    const isHidden = genes.includes(answer.gene ?? '') || keys.has(answer.call?.id ?? '');
    return isHidden && input.variant
      ? { ...answer, ...unanswered, state: 'not_assessable', ground: 'declined' }
      : answer;
  });
  return { count: shown.length, results: shown };
};
