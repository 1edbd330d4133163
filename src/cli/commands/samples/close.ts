import { CLOSING_QUESTIONS, type Outcome } from '../../../core/contract/reports.js';
import { CLOSING_STATUSES } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import { ApiError } from '../../../core/sdk/errors.js';
import { requireConsent } from '../../confirm.js';
import { sampleOf } from '../../find.js';
import { printDone } from '../../output/table.js';
import { ONE_SAMPLE, oneOf, verb, type OneSample } from '../../verb.js';

const OUTCOMES = CLOSING_STATUSES.filter((status) => status !== 'open');

export const close = verb<OneSample & { status: Outcome; qcReason?: string }>(
  [...ONE_SAMPLE, oneOf('<status>', OUTCOMES), '--qc-reason <text>'],
  async (connected, given) => {
    const { api, t, language } = connected;
    const { id, name } = await sampleOf(connected, given);
    const attempt = (anyway: boolean): ReturnType<typeof api.reports.close> =>
      api.reports
        .close({ id, status: given.status, qc_reason: given.qcReason, anyway })
        .catch(async (error: unknown) => {
          if (!(error instanceof ApiError)) throw error;
          const text = translate(language, error);
          if (error.code === CLOSING_QUESTIONS.qcFailed)
            throw new InputError('commands/samples:close.needsReason', { text });
          if (error.code !== CLOSING_QUESTIONS.nothingIncluded || anyway) throw error;
          connected.say(text);
          await requireConsent(connected, t('commands/samples:close.anyway'));
          return attempt(true);
        });
    const review = await attempt(false);
    const { report } = review;
    printDone(
      connected,
      review,
      report
        ? t('commands/samples:close.done', { name, number: report.number })
        : t('commands/samples:close.awaitsSecond', { name }),
    );
  },
);

export const reopen = verb<OneSample & { reason: string }>(
  [...ONE_SAMPLE, { usage: '--reason <text>', isRequired: true }],
  async (connected, given) => {
    const { id, name } = await sampleOf(connected, given);
    const review = await connected.api.reports.reopen({ id, reason: given.reason });
    printDone(connected, review, connected.t('commands/samples:reopen.done', { name }));
  },
);
