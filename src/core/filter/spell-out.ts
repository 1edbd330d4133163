import { definitionOf, FULLY_ANNOTATED, type Criterion, type ResultContents } from './criteria.js';
import { parseFilter } from './parse.js';
import { mapLeaves, type Filter } from './tree.js';

export function meaningOf(criterion: Criterion, contents: ResultContents): Filter {
  const filter = parseFilter(definitionOf(criterion, contents));
  if (!filter) throw new Error(`The criterion ${criterion} has no definition`);
  return filter;
}

/** The filter with each criterion replaced by its definition, to tell which columns it reads. */
export function spellOut(filter: Filter, contents = FULLY_ANNOTATED): Filter {
  return mapLeaves(filter, (leaf) =>
    leaf.kind === 'is' ? spellOut(meaningOf(leaf.criterion, contents), contents) : leaf,
  );
}
