import { ruleOf, SECONDARY_GENES } from '../../../genomics/secondary/list.js';
import { quoteText } from '../../results/parquet/duckdb.js';
import type { ColumnProvider } from '../../results/variants/column-providers.js';
import { NO_JOIN } from '../../results/variants/variant-view.js';
import { hiddenOf } from './declined.js';

const RULE_OF_GENE = `case ${[...new Set(SECONDARY_GENES.map(ruleOf))]
  .map((rule) => {
    const genes = SECONDARY_GENES.filter((gene) => ruleOf(gene) === rule);
    // As a list of values, it would take a fifth of a page's time to plan.
    return `when list_contains(string_split(${quoteText(genes.join(' '))}, ' '), stored.gene) then '${rule}'`;
  })
  .join(' ')} end`;

export const secondaryColumn: ColumnProvider = {
  fills: ['acmg_sf'],
  isAlwaysJoined: true,
  join: async () => ({ columns: { acmg_sf: RULE_OF_GENE }, clause: '' }),
};

/** It gives no column, and takes rows away. */
export const declinedRows: ColumnProvider = {
  fills: [],
  isAlwaysJoined: true,
  latestStage: 'choosing',
  async join(context, { result, selection }) {
    const hidden = selection.seesDeclined ? null : await hiddenOf(context, result);
    if (!hidden) return NO_JOIN;
    const { genes, condition } = hidden;
    if (genes.length > 0)
      selection.remarks.push({ key: 'secondary:table.genes', params: { genes: genes.length } });
    if (result.analysis.is_paired) selection.remarks.push({ key: 'secondary:table.inherited' });
    return { ...NO_JOIN, hides: condition };
  },
};
