import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { ColumnProvider } from '../../results/variants/column-providers.js';
import type { Join } from '../../results/variants/variant-view.js';
import { withheldVariants, hasConsent } from './withheld.js';

const SHAPE = {
  variant_key: 'text',
  in_report: 'integer',
  withheld: 'flag',
  comment: 'text',
  internal_note: 'text',
} as const;

/** What people have said of a variant in this sample. */
export async function decisionsJoin(
  { db }: Pick<Services, 'db'>,
  { sample, analysis }: AnalysedSample,
): Promise<Join> {
  const decisions = await db
    .selectFrom('decisions')
    .select(['variant_key', 'in_report', 'comment', 'internal_note'])
    .where('sample_id', '=', sample.id)
    .where('assembly', '=', analysis.assembly)
    .execute();
  if (decisions.length === 0) return { columns: { in_report: 'false', withheld: 'false' }, clause: '' };
  const withheld = (await withheldVariants(db, [sample.id])).filter(
    ({ assembly }) => assembly === analysis.assembly,
  );
  const rows = decisions.map((each) => ({
    ...each,
    withheld: each.in_report === 1 && withheld.some(({ variant_key }) => variant_key === each.variant_key),
  }));
  const isGermline =
    analysis.is_paired && !(await hasConsent(db, sample))
      ? "decisions.in_report = 1 and stored.somatic_status in ('germline', 'loh')"
      : 'false';
  return {
    columns: {
      in_report: 'coalesce(decisions.in_report = 1, false)',
      withheld: `coalesce(decisions.withheld or (${isGermline}), false)`,
      comment: "nullif(decisions.comment, '')",
      internal_note: "nullif(decisions.internal_note, '')",
    },
    clause: 'left join decisions on decisions.variant_key = stored.id',
    keys: decisions.map(({ variant_key }) => variant_key),
    prepare: (duckDb) => duckDb.addTable('decisions', SHAPE, rows),
  };
}

export const decisionColumns: ColumnProvider = {
  fills: ['in_report', 'withheld', 'comment', 'internal_note'],
  isAlwaysJoined: true,
  join: (context, { result }) => decisionsJoin(context, result),
};
