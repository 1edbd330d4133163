import { CLOSING_QUESTIONS } from '../../../core/contract/reports.js';
import { outcomeSchema, type DraftCheck, type Outcome } from '../../../core/contract/signing.js';
import { errorCode, InputError, VaryaError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { describeSigner } from '../../../core/format/signing.js';
import { requireConsent } from '../../confirm.js';
import type { Connected } from '../../connect.js';
import { sampleOf } from '../../find.js';
import { draftCheckLines } from '../../output/draft-check.js';
import { printDone } from '../../output/table.js';
import { ask, canPrompt } from '../../prompt.js';
import { ONE_SAMPLE, oneOf, verb, type OneSample } from '../../verb.js';

interface Closing extends OneSample {
  status: Outcome;
  qcReason?: string;
}

/** An empty answer gives up, since nothing can be signed without it. */
async function askReasons(
  { t }: Connected,
  points: DraftCheck['points'],
): Promise<{ point: string; reason: string }[]> {
  const answers = [];
  for (const { id } of points) {
    const reason = (await ask(`[${plainText(id)}] ${t('signing:askReason')}:`)).trim();
    if (!reason) throw new VaryaError('core:error.cancelled');
    answers.push({ point: id, reason });
  }
  return answers;
}

export const close = verb<Closing>(
  [...ONE_SAMPLE, oneOf('<status>', outcomeSchema.options), '--qc-reason <text>'],
  async (connected, given) => {
    const { api, t, options } = connected;
    const { status, qcReason: qc_reason } = given;
    const { id, name, status: present } = await sampleOf(connected, given);
    if (present !== 'open') throw new VaryaError('report:closing.closed', { name });
    // What scrolls past in a script has not been read, so there the server goes by what the signer read before.
    const isAttended = canPrompt() && !options.yes;
    const check = await api.reports.check({ id, status, is_reading: isAttended });
    if (check.is_logged_in_as) throw new InputError('server:account.inPersonOnly');
    draftCheckLines(check, t).forEach(connected.say);

    const open = check.points.filter((point) => point.is_open && !(point.id === 'qc' && qc_reason));
    if (open.some(({ level }) => level === 'contradiction') || (open.length > 0 && !isAttended)) {
      if (options.json) connected.print(JSON.stringify(check, null, 2));
      throw new InputError('commands/samples:close.openPoints', { name, points: open.length });
    }
    const answers = await askReasons(connected, open);
    if (isAttended)
      await requireConsent(connected, t('signing:sure', { name, status: t(`signing:statusName.${status}`) }));

    const seen = isAttended ? check.digest : undefined;
    const review = await api.reports
      .close({ id, status, qc_reason, answers, seen })
      .catch(async (error: unknown) => {
        if (errorCode(error) === CLOSING_QUESTIONS.changed)
          connected.say(t('commands/samples:close.readAgain', { name }));
        // So that the reasons need not be typed again. One whose point has gone is not needed.
        for (const { point, reason } of answers)
          await api.reports
            .settle({ id, points: [point], reason, was: { reason: '' } })
            .catch(() => undefined);
        throw error;
      });
    const { report, first_signature } = review;
    for (const signature of report?.signatures ?? (first_signature ? [first_signature] : []))
      connected.say(plainText(t('signing:signedAs', { signer: describeSigner(signature, t) })));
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
