import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { validations } from '../../../core/contract/validations.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import { requireSample, type SampleRow } from '../../laboratory/access/samples.js';
import { attachmentAsInput } from '../../laboratory/attachments/content.js';
import { requireAttachment } from '../../laboratory/attachments/queries.js';
import { fileAsInput } from '../../laboratory/files/content.js';
import { requireImportable } from '../../laboratory/samples/imported.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { fold, toBit } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { enqueue } from '../../platform/jobs/queue.js';
import { selectTasks } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { analysisRequest } from '../analyses/request.js';
import { loadResults, resultFileKey } from '../published/results.js';
import type { ValidationPayload } from './task.js';

/** The sample's own calls, if the analysis that is to be tested would only make them again. */
async function finishedCalls(
  { db }: Pick<Services, 'db'>,
  sample: SampleRow,
  digest: string,
): Promise<ValidationPayload['finished']> {
  const [result] = (await loadResults(db, [sample.annotation_run_id ?? 0])).values();
  const job = result && (await selectTasks(db).where('id', '=', result.analysis.job_id).executeTakeFirst());
  if (!result || job?.digest !== digest) return null;
  return {
    callsKey: resultFileKey(result, RESULT_FILES.calls),
    provenanceKey: resultFileKey(result, RESULT_FILES.provenance),
  };
}

/** Queues a validation and gives its id. */
export async function startValidation(
  context: Context,
  input: ParsedInputOf<typeof validations.create>,
): Promise<number> {
  const { testing_type, sample_type = 'unknown', comment = '' } = input;
  const profile = input[`image_id_${testing_type}`];
  if (!profile) throw fieldError(`image_id_${testing_type}`, 'core:validation.required');
  const sample = await requireSample(context, input.sample);
  const { file: truth, kind } = await requireImportable(context, 'truth', input.truth);
  if (kind !== 'vcf') throw fieldError('truth', 'validation:truthNotVcf', { file: truth.name });
  const confident = input.confident
    ? await requireAttachment(context, 'confident', input.confident, 'bed')
    : null;
  const request = await analysisRequest(context, { ...sample, type_vc: testing_type }, { profile });
  const payload: ValidationPayload = {
    job: request.payload.job,
    finished: await finishedCalls(context, sample, request.digest),
    truth: fileAsInput(truth),
    truthColumn: input.truth_column ?? null,
    confident: confident && attachmentAsInput(confident),
  };

  const { id } = await runChange(context, async (context) => {
    const { db } = context;
    const threads = payload.finished ? 1 : payload.job.threads;
    const job = await enqueue(context, {
      kind: 'validation',
      payload,
      threads,
      resources: request.resources,
    });
    return db
      .insertInto('validations')
      .values({
        user_id: context.caller.id,
        job_id: job.id,
        sample_id: sample.id,
        sample_name: sample.name,
        folded: fold(sample.name),
        testing_type,
        profile,
        sample_type,
        truth_name: truth.name,
        confident_name: confident?.name,
        comment,
        status: 'open',
        public: toBit(input.public ?? false),
        created: now(context),
      })
      .returning('id')
      .executeTakeFirstOrThrow();
  });
  return id;
}
