import type { Alert, alerts } from '../../../core/contract/alerts.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { requireSample, visibleSamples } from '../../laboratory/access/samples.js';
import { authorOf } from '../../laboratory/accounts/authorship.js';
import { now } from '../../platform/clock.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { withheldVariants, type Withheld } from '../../review/decisions/withheld.js';
import { ANSWER_ID } from './open.js';
import { dueComparisons, refreshAlerts } from './refresh.js';
import { stateInWords } from './words.js';

/** A new ClinVar takes longer than this to compare, and the reply then says that it is not complete. */
const PATIENCE_MS = 15_000;

function visibleAlerts(context: Context) {
  return visibleSamples(context)
    .innerJoin('alerts', 'alerts.sample_id', 'samples.id')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .leftJoin('signed_reports as answer', (join) => join.on('answer.id', '=', ANSWER_ID))
    .selectAll('alerts')
    .select(['samples.name', 'samples.status', 'samples.project_id', 'projects.name as project'])
    .select(['answer.version as answer_version', 'answer.created as answer_created'])
    .select((eb) =>
      eb
        .selectFrom('decisions')
        .select((inner) => inner.fn.max('in_report').as('in_report'))
        .whereRef('decisions.sample_id', '=', 'samples.id')
        .whereRef('decisions.variant_key', '=', 'alerts.variant_key')
        .as('in_report'),
    );
}

type Row = Awaited<ReturnType<ReturnType<typeof visibleAlerts>['executeTakeFirstOrThrow']>>;

function toView({ language, accessed }: Context, row: Row, withheld: Withheld[]): Alert {
  const { answer_version: version, answer_created: at } = row;
  accessed.samples.set(row.sample_id, row.project_id);
  return {
    id: row.id,
    kind: row.kind,
    source: row.source,
    gene: row.gene,
    cdna: row.cdna,
    created: row.created,
    variant_id: row.variant_key,
    in_report: row.in_report === 1,
    withheld:
      row.in_report === 1 &&
      withheld.some((each) => each.sample_id === row.sample_id && each.variant_key === row.variant_key),
    project: { id: row.project_id, name: row.project },
    sample: { id: row.sample_id, name: row.name, status: row.status },
    earlier: stateInWords(row, row.earlier, language),
    later: stateInWords(row, row.later, language),
    dismissed: row.dismissed && fromJson(row.dismissed),
    answered: version !== null && at !== null ? { version, at } : null,
    withdrawn: row.withdrawn,
  };
}

async function uncheckedCount(context: Context, projectId: number | undefined): Promise<number> {
  const due = await dueComparisons(context);
  const visible = new Set(
    due.length > 0 ? (await visibleSamples(context).select('id').execute()).map(({ id }) => id) : [],
  );
  const samples = due
    .map(({ sample }) => sample)
    .filter((each) => visible.has(each.sample_id) && each.project_id === (projectId ?? each.project_id));
  return new Set(samples).size;
}

export const alertRoutes: Handlers<typeof alerts> = {
  async list(context, input) {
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
    const { count, rows } = await fetchPage(query, input, {
      id: 'alerts.id',
      gene: 'gene',
      kind: 'alerts.kind',
    });
    const withheld = await withheldVariants(
      context.db,
      rows.map((row) => row.sample_id),
    );
    return { count, results: rows.map((row) => toView(context, row, withheld)), unchecked };
  },

  async dismiss(context, { id, dismissed: isDismissed, note }) {
    const row = await visibleAlerts(context).where('alerts.id', '=', id).executeTakeFirst();
    if (!row) throw notFound('review:alert.notFound', id);
    if (row.answer_version !== null)
      throw new HttpError(409, 'review:alert.isAnswered', { id, version: row.answer_version });
    const dismissed = isDismissed ? toJson({ user: await authorOf(context), at: now(context), note }) : null;
    context.accessed.samples.set(row.sample_id, row.project_id);
    await context.db.updateTable('alerts').set({ dismissed }).where('id', '=', id).execute();
    return toView(context, { ...row, dismissed }, await withheldVariants(context.db, [row.sample_id]));
  },
};
