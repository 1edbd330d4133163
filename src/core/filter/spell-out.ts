import { definitionOf, type Criterion } from './criteria.js';
import { parseFilter } from './parse.js';
import { mapLeaves, type Filter } from './tree.js';

export type IsInstalled = (source: string) => boolean;

export function meaningOf(criterion: Criterion, isInstalled: IsInstalled): Filter {
  const filter = parseFilter(definitionOf(criterion, isInstalled));
  if (!filter) throw new Error(`The criterion ${criterion} has no definition`);
  return filter;
}

/** The filter with each criterion replaced by its definition, to tell which columns it reads. */
export function spellOut(filter: Filter, isInstalled: IsInstalled = () => true): Filter {
  return mapLeaves(filter, (leaf) => (leaf.kind === 'is' ? meaningOf(leaf.criterion, isInstalled) : leaf));
}
