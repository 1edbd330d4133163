import UpdateIcon from '@mui/icons-material/Update';
import { Chip, Tooltip, type ChipProps } from '@mui/material';
import type { ReactNode } from 'react';
import type { QcVerdict } from '../../../core/analysis/qc.js';
import type { Task } from '../../../core/contract/jobs.js';
import { closingTexts } from '../../../core/format/old-case.js';
import { taskState } from '../../../core/format/task-state.js';
import { EMPTY_VALUE, formatDateTime, formatDuration } from '../../../core/format/values.js';
import type { ClosingStatus } from '../../../core/contract/samples.js';
import { useLanguage } from '../../app/language.js';

const TASK_COLOURS: Partial<Record<Task['status'], ChipProps['color']>> = {
  running: 'primary',
  done: 'success',
  error: 'error',
};
const VERDICT_COLOURS = { pass: 'success', warn: 'warning', fail: 'error' } as const;

export function TaskChip({ task }: { task: Task | null }): ReactNode {
  const { t } = useLanguage();
  if (!task) return <Chip label={t('core:task.none')} />;
  const { started, finished, attempt, status, error } = task;
  const seconds = started && finished ? (Date.parse(finished) - Date.parse(started)) / 1000 : null;
  const times = {
    attempt,
    started: formatDateTime(started),
    duration: formatDuration(seconds),
    finished: formatDateTime(finished),
  };
  return (
    <Tooltip
      describeChild
      title={[error?.detail, t('web:samples.task', times)].filter(Boolean).join('\n')}
      slotProps={{ tooltip: { sx: { whiteSpace: 'pre-line' } } }}
    >
      <Chip color={TASK_COLOURS[status]} label={taskState(task, t)} />
    </Tooltip>
  );
}

export function VerdictChip({
  verdict,
  prefix = '',
}: {
  verdict: QcVerdict | null | undefined;
  prefix?: string;
}): ReactNode {
  const { t } = useLanguage();
  return verdict ? (
    <Chip color={VERDICT_COLOURS[verdict]} label={prefix + t(`qc:verdict.${verdict}`)} />
  ) : (
    EMPTY_VALUE
  );
}

const CLOSING_COLOURS: Record<ClosingStatus, ChipProps['color']> = {
  open: 'default',
  positive: 'error',
  negative: 'success',
  vus: 'warning',
  error: 'error',
};

export function ClosingChip({
  status,
  isImported,
  hasWaiting = false,
}: {
  status: ClosingStatus;
  isImported: boolean;
  hasWaiting?: boolean;
}): ReactNode {
  const { t } = useLanguage();
  const icon = hasWaiting ? <UpdateIcon titleAccess={t('review:waiting.label')} /> : undefined;
  return (
    <Chip
      color={CLOSING_COLOURS[status]}
      variant={isImported ? 'outlined' : undefined}
      icon={icon}
      label={t(`${closingTexts(isImported)}${status}`)}
    />
  );
}
