import { isRedoing } from '../contract/jobs.js';
import type { Sample } from '../contract/samples.js';
import type { Translate } from '../i18n/translate.js';
import { formatDate } from './values.js';

/** Undefined unless the result is yet to follow the normal that the sample names. */
export function pairNotice(
  { result, task, normal_id, normal_name, normal_reads_removed }: Sample,
  t: Translate,
): string | undefined {
  if (!result?.stale) return undefined;
  if (isRedoing(task) && task.kind === 'pair') return t('pairs:notice.following');
  if (normal_id === null || result.normal_id === normal_id) return undefined;
  if (normal_name === null) return t('pairs:notice.deleted');
  return normal_reads_removed
    ? t('disk:removed.normal', { name: normal_name, date: formatDate(normal_reads_removed) })
    : t('pairs:notice.waiting', { name: normal_name });
}

/** Of a project's samples, those that could be this one's normal; its own patient's first. */
export function possibleNormals(samples: Sample[], tumour: Sample | undefined): Sample[] {
  const isOwn = ({ patient_id }: Sample) => Number(patient_id !== null && patient_id === tumour?.patient_id);
  return samples
    .filter(({ id, normal_id, is_control }) => id !== tumour?.id && normal_id === null && !is_control)
    .sort((a, b) => isOwn(b) - isOwn(a));
}

/** The columns that a pair's table adds. */
export const PAIR_COLUMNS = ['somatic_status', 'normal_ab', 'normal_depth'];
