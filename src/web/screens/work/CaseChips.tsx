import { Chip, type ChipProps } from '@mui/material';
import type { ReactNode } from 'react';
import { LIMITS } from '../../../core/contract/limits.js';
import type { Sample } from '../../../core/contract/samples.js';
import type { Case, CaseState } from '../../../core/contract/work.js';
import { caseRemark, dueText, ownDay } from '../../../core/format/work.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { editPlan } from './plan-forms.js';

const COLOURS: Partial<Record<CaseState, ChipProps['color']>> = {
  analysing: 'primary',
  failed: 'error',
  amending: 'warning',
  awaiting_second: 'warning',
  signed: 'success',
};

export function StateChip({ shown }: { shown: Case }): ReactNode {
  const { t } = useLanguage();
  return (
    <Chip color={COLOURS[shown.state]} label={t(`work:state.${shown.state}`)} title={caseRemark(shown, t)} />
  );
}

/** In a sample's heading: who has the case and until when. It opens the form. */
export function PlanChip({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const { data: shown } = useCall(api.work.get, { id: sample.id, ...ownDay() }, { isShownInPlace: true });
  if (!shown) return null;
  const parts = [
    shown.assignee?.name ?? t('work:nobody'),
    shown.priority !== 'routine' && t(`work:priority.${shown.priority}`),
    shown.due_date && dueText(shown, t),
  ];
  return (
    <>
      {shown.state === 'awaiting_second' && <StateChip shown={shown} />}
      <Chip
        variant="outlined"
        color={shown.is_overdue ? 'error' : 'default'}
        title={t('work:edit')}
        label={parts.filter(Boolean).join(' · ')}
        onClick={() => void editPlan(shown)}
        sx={{ maxWidth: 380 }}
      />
    </>
  );
}

/** In a table of samples, in place of `children`, which would say only "open". All its rows share one call. */
export function UnlessAwaiting({ sample, children }: { sample: Sample; children: ReactNode }): ReactNode {
  const { data } = useCall(
    api.work.list,
    { state: ['awaiting_second'], page_size: LIMITS.pageSize },
    { enabled: sample.status === 'open', isShownInPlace: true, staleTime: 5000 },
  );
  const awaiting = sample.status === 'open' && data?.results.find(({ id }) => id === sample.id);
  return awaiting ? <StateChip shown={awaiting} /> : children;
}
