import { COLUMN_KEYS, COLUMNS, type Column, type ColumnKey } from '../../../core/variants/columns.js';
import type { Context } from '../../platform/requests/handler.js';
import type { AnalysedSample } from '../published/results.js';
import { Selection } from './selection.js';
import type { Join } from './variant-view.js';

/** When a join is made: before rows are chosen and sorted, for the genes of a page, or for the page's rows alone. */
export const JOIN_STAGES = ['choosing', 'genes', 'page'] as const;
export type JoinStage = (typeof JOIN_STAGES)[number];

/** What a query of variants needs, with all that its providers do. */
export type VariantReader = Pick<
  Context,
  'accessed' | 'caller' | 'columnProviders' | 'config' | 'db' | 'geneLists' | 'storage' | 'variants'
>;

export interface JoinRequest {
  result: AnalysedSample;
  selection: Selection;
  stage: JoinStage;
  /** The SQL of the columns that earlier providers gave. */
  earlier: Record<string, string>;
}

/** Gives columns that are not stored with a result. Each comes after those whose columns it reads. */
export interface ColumnProvider {
  fills: readonly string[];
  reads?: readonly string[];
  /** The latest stage at which its columns can still be worked out. By default, the page. */
  latestStage?: JoinStage;
  /** It is joined although none of its columns was asked for. */
  isAlwaysJoined?: true;
  join(context: VariantReader, request: JoinRequest): Promise<Join>;
}

declare module '../../platform/services.js' {
  interface Services {
    columnProviders: ColumnProvider[];
  }
}

export const columnsFrom = (origin: Column['origin']): ColumnKey[] =>
  COLUMN_KEYS.filter((key) => COLUMNS[key].origin === origin);

/** Each provider that is needed, in order, at the latest stage that serves the selection and the providers after it. */
export function planJoins(
  providers: ColumnProvider[],
  needs: string[],
  shown: string[],
): { provider: ColumnProvider; stage: JoinStage }[] {
  const readAt: Record<JoinStage, string[]> = { choosing: [...needs], genes: [], page: [...shown] };
  const plan = providers.toReversed().flatMap((provider) => {
    const isReadAt = (stage: JoinStage) => provider.fills.some((key) => readAt[stage].includes(key));
    if (!provider.isAlwaysJoined && !JOIN_STAGES.some(isReadAt)) return [];
    const stage = JOIN_STAGES.find((each) => isReadAt(each) || each === provider.latestStage) ?? 'page';
    readAt[stage].push(...(provider.reads ?? []));
    return { provider, stage };
  });
  return plan.reverse();
}
