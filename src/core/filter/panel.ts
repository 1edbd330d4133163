// The dashboard's filter panel is another view of a filter's text. What it has no field for stays in `rest`.
import type { GeneRegion } from '../analysis/coverage.js';
import { CLINICAL_CRITERIA, FAMILY_CRITERIA, type Criterion, type Rescue } from './criteria.js';
import { printFilter } from './print.js';
import { topClauses, type Filter, type FilterValue, type Operator } from './tree.js';

/** Fields that compare one column with one value. */
const BOUNDS = {
  impact: ['impact', '>='],
  gnomadGenomes: ['gnomad_g_max', '<'],
  gnomadExomes: ['gnomad_e_max', '<'],
  projectFreq: ['project_freq', '<='],
  minDepth: ['read_depth', '>='],
  minBalance: ['ab', '>='],
  maxBalance: ['ab', '<='],
  tier: ['tier', '<='],
  callFilter: ['filter', '='],
  artifact: ['technical_artifact', '='],
  inReport: ['in_report', '='],
} as const satisfies Record<string, readonly [string, Operator]>;
export type PanelBound = keyof typeof BOUNDS;

/** Fields that choose some of a column's values. */
export const PANEL_CHOICES = ['func', 'hz', 'clinvar_CLNSIG', 'xMD'] as const;
export type PanelChoice = (typeof PANEL_CHOICES)[number];

const CRITERION_GROUPS = { criteria: CLINICAL_CRITERIA, models: FAMILY_CRITERIA } as const;

export interface FilterPanel {
  genes: string[];
  lists: { name: string; version?: number }[];
  within?: GeneRegion;
  bounds: Partial<Record<PanelBound, FilterValue>>;
  choices: Partial<Record<PanelChoice, FilterValue[]>>;
  /** A variant needs any one of each group. */
  criteria: Criterion[];
  models: Criterion[];
  /** Known pathogenic variants pass the limits on impact, frequency, quality and inheritance. */
  keepPathogenic: boolean;
  /** The limits on gnomAD read its filtering frequency, and not the highest one. */
  byFilteringFrequency: boolean;
  rest: Filter[];
}

function rescuesOf(bound: PanelBound): Rescue[] {
  if (bound === 'gnomadGenomes' || bound === 'gnomadExomes')
    return ['known_pathogenic', 'frequency_exception'];
  return bound === 'inReport' || bound === 'artifact' ? [] : ['known_pathogenic'];
}

const modelRescues = (keepPathogenic: boolean): Rescue[] => (keepPathogenic ? ['known_pathogenic'] : []);

const is = (criterion: Criterion): Filter => ({ kind: 'is', criterion });
const alternativesOf = (clause: Filter): Filter[] => (clause.kind === 'or' ? clause.clauses : [clause]);
const anyOf = (clauses: Filter[]): Filter[] => (clauses.length > 1 ? [{ kind: 'or', clauses }] : clauses);

function boundClause(bound: PanelBound, value: FilterValue, panel: FilterPanel): Filter[] {
  const [usual, operator] = BOUNDS[bound];
  const column = panel.byFilteringFrequency ? usual.replace(/_max$/, '_faf') : usual;
  return anyOf([
    { kind: 'compare', column, operator, value },
    ...(panel.keepPathogenic ? rescuesOf(bound).map(is) : []),
  ]);
}

export function panelToFilter(panel: FilterPanel): string {
  const { genes, lists, bounds, choices, keepPathogenic } = panel;
  const within = panel.within && { within: panel.within };
  const clauses = [
    ...anyOf([
      ...lists.map((list): Filter => ({ kind: 'list', column: 'gene', ...list, ...within })),
      ...(genes.length > 0 ? [{ kind: 'in', column: 'gene', values: genes, ...within } as const] : []),
    ]),
    ...(Object.keys(BOUNDS) as PanelBound[]).flatMap((bound) =>
      bounds[bound] === undefined ? [] : boundClause(bound, bounds[bound], panel),
    ),
    ...PANEL_CHOICES.flatMap((column): Filter[] =>
      choices[column]?.length ? [{ kind: 'in', column, values: choices[column] }] : [],
    ),
    ...anyOf(panel.criteria.map(is)),
    ...anyOf([...panel.models, ...(panel.models.length > 0 ? modelRescues(keepPathogenic) : [])].map(is)),
    ...panel.rest,
  ];
  const [only] = clauses;
  return only ? printFilter(clauses.length > 1 ? { kind: 'and', clauses } : only) : '';
}

function valuesOf(clause: Filter, column: string): FilterValue[] | undefined {
  if (clause.kind === 'in' && clause.column === column) return clause.values;
  return clause.kind === 'compare' && clause.column === column && clause.operator === '='
    ? [clause.value]
    : undefined;
}

function takeGenes(panel: FilterPanel, clause: Filter): boolean {
  const parts = alternativesOf(clause);
  const extents = new Set(parts.map((part) => ('within' in part ? part.within : undefined)));
  const fits = extents.size === 1 && parts.every((part) => part.kind === 'list' || valuesOf(part, 'gene'));
  if (!fits || panel.genes.length + panel.lists.length > 0) return false;
  [panel.within] = extents;
  panel.genes = parts.flatMap((part) => valuesOf(part, 'gene')?.map(String) ?? []);
  panel.lists = parts.flatMap((part) =>
    part.kind === 'list' ? { name: part.name, ...(part.version && { version: part.version }) } : [],
  );
  return true;
}

function takeBound(panel: FilterPanel, clause: Filter): boolean {
  const [first] = alternativesOf(clause);
  if (first?.kind !== 'compare') return false;
  const bound = (Object.keys(BOUNDS) as PanelBound[]).find(
    (each) =>
      !(each in panel.bounds) &&
      boundClause(each, first.value, panel).map(printFilter).join() === printFilter(clause),
  );
  if (bound) panel.bounds[bound] = first.value;
  return bound !== undefined;
}

function takeChoice({ choices }: FilterPanel, clause: Filter): boolean {
  const column = PANEL_CHOICES.find((each) => !(each in choices) && valuesOf(clause, each));
  if (column) choices[column] = valuesOf(clause, column);
  return column !== undefined;
}

function takeCriteria(panel: FilterPanel, clause: Filter): boolean {
  const parts = alternativesOf(clause);
  const named = parts.flatMap((part) => (part.kind === 'is' ? part.criterion : []));
  if (named.length < parts.length) return false;
  for (const group of ['criteria', 'models'] as const) {
    const rescues = group === 'models' ? modelRescues(panel.keepPathogenic) : [];
    const chosen = named.filter((criterion) =>
      CRITERION_GROUPS[group].some((member) => member === criterion),
    );
    if (panel[group].length > 0 || chosen.length === 0 || [...chosen, ...rescues].join() !== named.join())
      continue;
    panel[group] = chosen;
    return true;
  }
  return false;
}

/** `panelToFilter` of the result keeps the same rows. */
export function filterToPanel(filter: Filter | null): FilterPanel {
  const clauses = topClauses(filter);
  const read = (keepPathogenic: boolean, byFilteringFrequency: boolean): FilterPanel => {
    const panel: FilterPanel = {
      genes: [],
      lists: [],
      bounds: {},
      choices: {},
      criteria: [],
      models: [],
      rest: [],
      keepPathogenic,
      byFilteringFrequency,
    };
    panel.rest = clauses.filter(
      (clause) => ![takeGenes, takeBound, takeChoice, takeCriteria].some((take) => take(panel, clause)),
    );
    return panel;
  };
  // The reading that leaves least over. With no limit set yet pathogenic variants are kept, which is the safer choice.
  const readings = [read(true, false), read(true, true), read(false, false), read(false, true)];
  return readings.reduce((best, panel) => (panel.rest.length < best.rest.length ? panel : best));
}
