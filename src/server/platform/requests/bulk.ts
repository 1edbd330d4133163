import type { BulkOutcome } from '../../../core/contract/common.js';
import { translate, type MessageKey } from '../../../core/i18n/translate.js';
import { refusalText } from '../errors.js';
import type { Context } from './handler.js';

/** Does one thing to each item, and answers for each. One that is refused does not stop the rest. */
export async function forEachItem<Extra extends object | void>(
  { language, accessed }: Pick<Context, 'accessed' | 'language'>,
  ids: number[],
  someFailed: MessageKey,
  work: (id: number) => Promise<Extra>,
): Promise<BulkOutcome & { results: Partial<Extra>[] }> {
  const results = [];
  for (const id of new Set(ids)) {
    accessed.beginItem(id);
    try {
      results.push({ ...(await work(id)), id, ok: true, detail: null });
    } catch (error) {
      results.push({ id, ok: false, detail: refusalText(error, language) });
    }
  }
  const failed = results.filter(({ ok }) => !ok).length;
  const detail =
    failed > 0 ? translate(language, { key: someFailed, params: { failed, all: results.length } }) : null;
  return { results, failed, detail } as BulkOutcome & { results: Partial<Extra>[] };
}
