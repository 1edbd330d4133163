import type { Task } from '../contract/jobs.js';
import type { Translate } from '../i18n/translate.js';

/** What a task is doing: its stage while it runs, with how many of its parts are done if it has any. */
export function taskState(
  { status, stage, parts }: Pick<Task, 'status' | 'stage' | 'parts'>,
  t: Translate,
): string {
  if (status !== 'running' || !stage) return t(`core:task.${status}`);
  return parts
    ? t('core:task.inParts', { stage: t(`core:stage.${stage}`), ...parts })
    : t(`core:stage.${stage}`);
}
