import type { GeneListUse, ListedGene } from '../../../core/contract/gene-lists.js';
import type { Caller } from '../../platform/caller.js';
import type { Database } from '../../platform/database/open.js';

declare module '../../platform/services.js' {
  interface Services {
    geneLists: GeneListSource;
  }
}

/** Gene lists are kept by the review layer. A panel's filter, a table's and a coverage view only look them up. */
export interface GeneListSource {
  /** The caller's own list of that name, else the public one. */
  named(scope: ListScope, asked: { name: string; version?: number }): Promise<ListVersion>;
  withId(scope: ListScope, id: number, version?: number): Promise<ListVersion>;
}

export type ListVersion = GeneListUse & { genes: ListedGene[]; author: string; created: string };

/** Where nobody is asking, as in automatic interpretation, there is no `caller`, and only public lists are seen. */
export interface ListScope {
  db: Database;
  caller?: Caller;
}

export const useOf = ({ id, name, version }: GeneListUse): GeneListUse => ({ id, name, version });
