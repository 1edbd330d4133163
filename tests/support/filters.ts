import fc from 'fast-check';
import { IMPACTS } from '../../src/core/variants/columns.js';

const compare = (column, operators, value) =>
  fc.record({
    kind: fc.constant('compare'),
    column: fc.constant(column),
    operator: fc.constantFrom(...operators),
    value,
  });

const ORDERED = ['=', '!=', '<', '<=', '>', '>='];

/** Syntax trees over a column of each kind. `text` gives the values that text columns are compared with. */
export const arbitraryFilter = (text, further = []) =>
  fc.letrec((tie) => ({
    filter: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        compare('read_depth', ORDERED, fc.integer({ min: 0, max: 60 })),
        compare('gnomad_g_max', ORDERED, fc.constantFrom(0, 1e-7, 0.01, 0.5)),
        compare('impact', ORDERED, fc.constantFrom(...IMPACTS)),
        compare('clinvar_CLNSIG', ['=', '!=', '~'], text),
        fc.record({
          kind: fc.constant('in'),
          column: fc.constant('cdna'),
          values: fc.array(text, { minLength: 1 }),
        }),
        fc.record({
          kind: fc.constant('is'),
          criterion: fc.constantFrom('clinvar', 'known_pathogenic', 'omim'),
        }),
        ...further,
        fc.record({ kind: fc.constant('has'), column: fc.constantFrom('clinvar_CLNSIG', 'read_depth') }),
      ),
      fc.record({ kind: fc.constant('not'), clause: tie('filter') }),
      fc.record({
        kind: fc.constantFrom('and', 'or'),
        clauses: fc.array(tie('filter'), { minLength: 2, maxLength: 3 }),
      }),
    ),
  })).filter;
