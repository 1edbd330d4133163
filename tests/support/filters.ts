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
        compare(
          'clinvar_CLNSIG',
          ['=', '!='],
          fc.constantFrom('benign', 'Likely pathogenic', 'pathogenic', 'Uncertain_significance'),
        ),
        compare('clinvar_CLNSIG', ['~'], fc.constantFrom('risk', 'pathogenic', 'BENIGN')),
        compare('exon', ['=', '!=', '~'], text),
        fc.record({
          kind: fc.constant('in'),
          column: fc.constant('exon'),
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

const SOURCES = {
  gnomad_g_max: 'gnomad_genomes',
  clinvar_CLNSIG: 'clinvar',
  exon: 'genes',
  impact: 'genes',
  omim: 'omim',
};
const fold = (text) => text.toLowerCase().replaceAll(' ', '_');
const order = (a, operator, b) =>
  ({ '=': a === b, '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b })[operator];
const negate = (truth) => (truth === null ? null : !truth);

function evaluateLeaf({ kind, column, operator, value, values }, row) {
  const cell = row[column];
  if (cell === undefined) {
    if (!SOURCES[column]) return kind === 'has' ? false : null;
    if (row.not_loaded?.split('&').includes(SOURCES[column])) return null;
    return column === 'gnomad_g_max' && operator !== '=' && order(0, operator, value);
  }
  if (kind === 'has') return true;
  if (kind === 'in') return values.map(fold).includes(fold(cell));
  if (operator === '~') return fold(cell).includes(fold(value));
  if (column === 'clinvar_CLNSIG') return fold(cell).split(/[/|]/).includes(fold(value));
  if (column === 'exon') return fold(cell) === fold(value);
  if (column !== 'impact') return order(cell, operator, value);
  return cell === 'UNKNOWN' && operator !== '='
    ? null
    : order(IMPACTS.indexOf(cell), operator, IMPACTS.indexOf(value));
}

/** The docs' rules for `arbitraryFilter`, written apart from the SQL. Null is unknown. */
export function evaluate(filter, row) {
  if (filter.clauses) {
    const truths = filter.clauses.map((clause) => evaluate(clause, row));
    const decisive = filter.kind === 'or';
    return truths.includes(decisive) ? decisive : truths.includes(null) ? null : !decisive;
  }
  if (filter.kind === 'not') return negate(evaluate(filter.clause, row));
  if (filter.operator === '!=') return negate(evaluateLeaf({ ...filter, operator: '=' }, row));
  if (filter.kind !== 'is') return evaluateLeaf(filter, row);
  if (filter.criterion === 'omim') return evaluateLeaf({ kind: 'has', column: 'omim' }, row);
  const clauses = ['pathogenic', 'likely_pathogenic'].map((value) => ({
    column: 'clinvar_CLNSIG',
    operator: '=',
    value,
  }));
  const truth = evaluate({ kind: 'or', clauses }, row);
  return filter.criterion === 'clinvar' ? truth : truth === true;
}
