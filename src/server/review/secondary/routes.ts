import type { analyses } from '../../../core/contract/samples.js';
import type { Handler } from '../../platform/requests/handler.js';
import { resultFile } from '../../results/analyses/files.js';
import { requireResult } from '../../results/published/results.js';
import { shownFileKey } from './calls-file.js';

export const shownFile: Handler<typeof analyses.file> = async (context, { id, name }) => {
  const result = await requireResult(context, id);
  return resultFile(context, result, { name, key: await shownFileKey(context, result, name) });
};
