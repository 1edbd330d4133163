// A tumour and its normal can be compared only if they were read over the same targets, on the same genome.
import { InputError } from '../../../core/errors.js';
import { formatDate } from '../../../core/format/values.js';
import type { Message, MessageKey } from '../../../core/i18n/translate.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { pairsOf } from '../../laboratory/samples/pairs.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import { activeJobOf } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import { normalReadsOf, type StoredNormal, removalsOfNormals } from '../published/normal.js';
import type { AnalysisPayload } from './analysis-task.js';
import { currentReference, panelOf } from './request.js';

type Assay = Pick<AnalysisPayload['job'], 'method' | 'panel' | 'reference'>;

/** By content, since one BED may stand behind a laboratory's germline panel and its somatic one. */
function differenceOf(tumour: Assay, normal: Assay): Message | undefined {
  if (tumour.reference.fasta.sha256 !== normal.reference.fasta.sha256)
    return {
      key: 'pairs:assay.reference',
      params: { tumour: tumour.reference.name, normal: normal.reference.name },
    };
  if (tumour.panel.targets?.sha256 !== normal.panel.targets?.sha256 || tumour.method !== normal.method)
    return { key: 'pairs:assay.panel', params: { tumour: tumour.panel.name, normal: normal.panel.name } };
  return undefined;
}

async function analysedAssay(db: Database, { analysisId }: StoredNormal): Promise<Assay> {
  const { payload } = await db
    .selectFrom('analyses')
    .innerJoin('jobs', 'jobs.id', 'analyses.job_id')
    .select('jobs.payload')
    .where('analyses.id', '=', analysisId)
    .executeTakeFirstOrThrow();
  return (fromJson(payload) as AnalysisPayload).job;
}

/** The normal's reads, if they are there and suit a tumour of this assay. */
export async function usableNormal(
  db: Database,
  tumour: SampleRow,
  assay: Assay,
): Promise<StoredNormal | undefined> {
  const reads = await normalReadsOf(db, tumour);
  return reads && !differenceOf(assay, await analysedAssay(db, reads)) ? reads : undefined;
}

type Planner = Pick<Context, 'caller' | 'config' | 'db'>;

async function plannedAssay(context: Planner, sample: SampleRow): Promise<Assay> {
  const project = await context.db
    .selectFrom('projects')
    .selectAll()
    .where('id', '=', sample.project_id)
    .executeTakeFirstOrThrow();
  return {
    method: sample.type_hs,
    panel: (await panelOf(context, project, sample, false)).jobPanel,
    reference: await currentReference(context, project, sample),
  };
}

/** Before anything is charged: refuses a tumour or a normal whose pair could not be judged. */
export async function requireMatchingAssays(context: Planner, sample: SampleRow): Promise<void> {
  for (const { tumour, normal } of await pairsOf(context.db, sample)) {
    if (tumour.id !== sample.id && tumour.status !== 'open') continue;
    const refuse = (key: MessageKey, difference: Message) =>
      new InputError(key, { tumour: tumour.name, normal: normal.name, difference });
    const assay = await plannedAssay(context, tumour);
    const planned = differenceOf(assay, await plannedAssay(context, normal));
    if (planned) throw refuse('pairs:refused.otherAssay', planned);
    const removed = tumour.id === sample.id && (await removalsOfNormals(context.db, [tumour])).get(normal.id);
    if (removed && !(await activeJobOf(context, normal.id)))
      throw new InputError('pairs:refused.readsRemoved', {
        tumour: tumour.name,
        normal: normal.name,
        date: formatDate(removed),
      });
    const reads = tumour.id === sample.id && (await normalReadsOf(context.db, tumour));
    const analysed = reads && differenceOf(assay, await analysedAssay(context.db, reads));
    if (analysed && !(await activeJobOf(context, normal.id)))
      throw refuse('pairs:refused.analysedOtherwise', analysed);
  }
}
