// What "Add a sample" does once its form is filled in.
import type { InputOf } from '../../../core/contract/endpoint.js';
import type { Sample, samples } from '../../../core/contract/samples.js';
import { isAlignmentName } from '../../../core/fastq/names.js';
import { ApiError, CancelledError } from '../../../core/sdk/errors.js';
import { refresh } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';

type Request = InputOf<typeof samples.create>;

interface Plan {
  input: Omit<Request, 'imported'>;
  /** A VCF, BAM or CRAM that is yet to be sent. */
  file: File | undefined;
  isAnalysed: boolean;
  /** An earlier attempt may have made the sample, and its reply been lost. */
  mayExist: boolean;
}

/** Refuses at their fields, before a long upload or a price, a name that is taken and what cannot be analysed. */
export async function requirePossible(plan: Plan, signal: AbortSignal): Promise<void> {
  const { project_id, name, type_vc, type_hs, file_ids = [] } = plan.input;
  const imported = plan.file && (isAlignmentName(plan.file.name) ? 'alignment' : 'vcf');
  const request = { project_id, type_vc, type_hs, samples: [{ name, file_ids, imported } as const] };
  const [check] = (await api.samples.check(request, { signal })).results;
  if (!check) return;
  const fields: Record<string, string[]> = {};
  if (check.outcome !== 'create' && !plan.mayExist)
    fields.name = [check.detail ?? t('web:sample.exists', { name: check.sample?.name ?? name })];
  const refusal = plan.isAnalysed && (plan.file ?? file_ids.length > 0) && check.analysis_refusal;
  if (refusal) fields[refusal.field] = [refusal.detail];
  const text = Object.values(fields).flat().join(' ');
  if (text) throw new ApiError(400, { key: 'core:error.verbatim', params: { text } }, { fields });
}

/** A request cannot be called back once it has left, so a sample that is made after Cancel goes to the trash. */
export async function createUnlessCancelled(request: Request, signal: AbortSignal): Promise<Sample> {
  if (signal.aborted) throw new CancelledError();
  const sample = await api.samples.create(request, { retry: true });
  if (!signal.aborted) return sample;
  try {
    await api.trash.deleteSample({ id: sample.id });
  } catch {
    // The form then says that it was made all the same.
    return sample;
  }
  void refresh();
  throw new CancelledError();
}
