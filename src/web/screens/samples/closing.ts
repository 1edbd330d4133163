import { CLOSING_QUESTIONS, reports } from '../../../core/contract/reports.js';
import { CLOSING_STATUSES, type Sample } from '../../../core/contract/samples.js';
import { ApiError, CancelledError } from '../../../core/sdk/errors.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import type { Action } from '../../components/ActionMenu.js';
import { optionsOf } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';

async function close({ id, name, qc }: Sample): Promise<void> {
  const { conclusion, first_signature } = await api.reports.review({ id });
  const closed = await openForm({
    ...{
      title: t('web:closing.title', { name }),
      action: t('web:closing.sign'),
      success: null,
      notice: t('web:closing.notice'),
    },
    ...{
      schema: reports.close.input,
      given: { id },
      initial: { conclusion, status: first_signature?.status },
    },
    fields: [
      {
        name: 'status',
        label: t('web:closing.result'),
        type: 'one',
        options: optionsOf(CLOSING_STATUSES.slice(1), 'web:closing.as'),
      },
      { name: 'conclusion', label: t('web:report.conclusion'), type: 'multiline' },
      {
        name: 'qc_reason',
        label: t('web:closing.qcReason'),
        type: 'multiline',
        optional: true,
        isShown: () => qc?.verdict === 'fail',
      },
    ],
    async submit(input, values) {
      if (values.conclusion !== conclusion)
        await api.reports.edit({ id, conclusion: String(values.conclusion) });
      return api.reports.close(input).catch(async (error: unknown) => {
        if (!(error instanceof ApiError) || error.code !== CLOSING_QUESTIONS.nothingIncluded) throw error;
        if (!(await confirm(t('web:closing.nothingIncluded'), t('web:closing.anyway'))))
          throw new CancelledError();
        return api.reports.close({ ...input, anyway: true });
      });
    },
  });
  if (closed) toast.success(t(closed.report ? 'web:closing.signed' : 'web:closing.awaitsSecond'));
}

function reopen({ id, name }: Sample): Promise<unknown> {
  return openForm({
    ...{
      title: t('web:closing.reopenTitle', { name }),
      action: t('web:closing.reopen'),
      notice: t('web:closing.amendment'),
    },
    schema: reports.reopen.input,
    given: { id },
    submit: (input) => api.reports.reopen(input),
    fields: [{ name: 'reason', label: t('web:reason'), type: 'multiline' }],
  });
}

export function closingAction(sample: Sample): Action {
  return sample.status === 'open'
    ? { label: t('web:closing.close'), run: () => close(sample) }
    : { label: t('web:closing.reopen'), run: () => reopen(sample) };
}
