// The ledger as people read it. A row holds only its task: the sample is named when the row is read, and only to
// those who may see it. Support reads every ledger, and a purge cannot change one.
import type { billing, Operation } from '../../../core/contract/billing.js';
import type { Page } from '../../../core/contract/common.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { translator } from '../../../core/i18n/translate.js';
import { contains, fetchPage, idsOf } from '../../platform/database/paging.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Scope } from '../access/projects.js';
import { visibleSamples } from '../access/samples.js';
import { toRoubles } from '../money.js';
import { Account } from './account.js';
import type { LedgerRow } from './queries.js';

export async function operationViews(
  context: Scope & Pick<Context, 'language'>,
  rows: LedgerRow[],
): Promise<Operation[]> {
  const t = translator(context.language);
  const jobs = await context.db
    .selectFrom('jobs')
    .select(['id', 'sample_id'])
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.job_id),
    )
    .execute();
  const samples = await visibleSamples(context)
    .select(['samples.id', 'samples.name', 'samples.project_id'])
    .where(
      'samples.id',
      'in',
      idsOf(jobs, (job) => job.sample_id),
    )
    .execute();
  return rows.map(({ id, created, kind, kopecks, units, comment, job_id }) => {
    const sampleId = jobs.find((job) => job.id === job_id)?.sample_id ?? '';
    const sample = samples.find((each) => each.id === sampleId) ?? null;
    const named = sample
      ? t('server:billing.operation.named', { name: sample.name })
      : t('server:billing.operation.numbered', { id: sampleId });
    return {
      id,
      created,
      kind,
      amount: toRoubles(kopecks),
      units,
      comment: comment || t(`server:billing.operation.${kind}`, { sample: named }),
      task_id: job_id,
      sample,
    };
  });
}

export async function listOperations(
  context: Scope & Pick<Context, 'clock' | 'language'>,
  userId: number,
  input: ParsedInputOf<typeof billing.operations>,
): Promise<Page<Operation> & { balance: number }> {
  const { db } = context;
  const { search } = input;
  let query = db.selectFrom('ledger').selectAll().where('user_id', '=', userId);
  if (search) {
    const samples = visibleSamples(context).select('samples.id').where(contains('samples.folded', search));
    const jobs = db.selectFrom('jobs').select('jobs.id').where('sample_id', 'in', samples);
    query = query.where((eb) => eb.or([contains('ledger.folded', search), eb('job_id', 'in', jobs)]));
  }
  const { count, rows } = await fetchPage(query, input, { id: 'id', created: 'created', amount: 'kopecks' });
  const { balanceKopecks } = await Account.open(context, userId);
  return { count, results: await operationViews(context, rows), balance: toRoubles(balanceKopecks) };
}
