import type { alerts } from '../../../core/contract/alerts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { requireSample, visibleSamples } from '../../laboratory/access/samples.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { withheldVariants } from '../../review/decisions/withheld.js';
import { declinedAlerts } from './declined.js';
import { visibleAlerts } from './queries.js';
import { dueComparisons, refreshAlerts } from './refresh.js';
import { alertView } from './views.js';

/** A new ClinVar takes longer than this to compare, and the reply then says that it is not complete. */
const PATIENCE_MS = 15_000;

async function uncheckedCount(
  context: Scope & Pick<Services, 'config' | 'storage' | 'variants'>,
  projectId: number | undefined,
): Promise<number> {
  const due = await dueComparisons(context);
  const visible = new Set(
    due.length > 0 ? (await visibleSamples(context).select('id').execute()).map(({ id }) => id) : [],
  );
  const samples = due
    .map(({ sample }) => sample)
    .filter((each) => visible.has(each.sample_id) && each.project_id === (projectId ?? each.project_id));
  return new Set(samples).size;
}

export async function listAlerts(
  context: Context,
  input: ParsedInputOf<typeof alerts.list>,
): Promise<ReplyOf<typeof alerts.list>> {
  const { project_id, search } = input;
  let query = visibleAlerts(context);
  if (project_id)
    query = query.where('samples.project_id', '=', (await requireProject(context, project_id)).id);
  if (input.sample_id)
    query = query.where('samples.id', '=', (await requireSample(context, input.sample_id)).id);
  if (!input.with_history) query = query.where('answer.id', 'is', null).where('withdrawn', 'is', null);
  if (input.kind?.length) query = query.where('alerts.kind', 'in', input.kind);
  if (!input.with_dismissed) query = query.where('dismissed', 'is', null);
  if (search)
    query = query.where((eb) =>
      eb.or([
        contains(['samples.folded', 'samples.patient_folded'], search),
        eb(eb.fn('lower', ['gene']), '=', search.toLowerCase()),
      ]),
    );
  const refresh = () =>
    context.variants.background.attempt('alerts', PATIENCE_MS, (signal) => refreshAlerts(context, signal));
  await refresh();
  // The round that was joined may have begun before the latest change.
  let unchecked = await uncheckedCount(context, project_id);
  if (unchecked > 0) unchecked = await refresh().then(() => uncheckedCount(context, project_id));
  query = query.where('alerts.id', 'not in', [0, ...(await declinedAlerts(context, input.sample_id))]);
  const { count, rows } = await fetchPage(query, input, {
    id: 'alerts.id',
    gene: 'gene',
    kind: 'alerts.kind',
  });
  const withheld = await withheldVariants(
    context.db,
    rows.map((row) => row.sample_id),
  );
  return { count, results: rows.map((row) => alertView(context, row, withheld)), unchecked };
}
