import type { InterpretationSettings } from '../../../core/contract/interpretation.js';
import { InputError } from '../../../core/errors.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { spellOut } from '../../../core/filter/spell-out.js';
import { columnsOf } from '../../../core/filter/tree.js';
import { COLUMN_KEYS, COLUMNS } from '../../../core/variants/columns.js';
import { fieldError } from '../../platform/errors.js';

/** These would make the outcome depend on itself, or on the order in which samples finish. */
const UNSETTLED_COLUMNS = [
  ...['in_report', 'withheld', 'acmg_sf', 'comment', 'internal_note', 'ai_review'],
  ...COLUMN_KEYS.filter((key) => /cohort|family|tier|rank/.test(COLUMNS[key].origin)),
];

function filteredColumns(text: string): string[] {
  try {
    const filter = parseFilter(text);
    return filter ? columnsOf(spellOut(filter)) : [];
  } catch (error) {
    throw error instanceof InputError ? fieldError('report_filter', error.key, error.params) : error;
  }
}

export function checkInterpretationSettings(settings: InterpretationSettings): void {
  const column = filteredColumns(settings.report_filter).find((key) => UNSETTLED_COLUMNS.includes(key));
  if (column) throw fieldError('report_filter', 'mutations:ai.unsettledColumn', { column });
  if ((settings.report_high_ab ?? Infinity) <= (settings.report_low_ab ?? 0))
    throw fieldError('report_high_ab', 'mutations:ai.highNotAboveLow');
}
