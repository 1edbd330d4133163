import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded } from '../../../core/contract/jobs.js';
import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { NotFoundError } from '../../../core/sdk/errors.js';
import { EXIT } from '../../exit-codes.js';
import { sampleOf } from '../../find.js';
import { ONE_SAMPLE, verb, type OneSample } from '../../verb.js';

const FOLLOW_MS = 500;

export const log = verb<OneSample & { follow?: boolean }>(
  [...ONE_SAMPLE, '--follow'],
  async (connected, given) => {
    const { api, signal, options } = connected;
    const { id, task: first } = await sampleOf(connected, given);
    if (!first) throw new InputError('core:notFound.log');
    let task = first;
    let offset = 0;
    let whole = '';
    for (;;) {
      // The last lines are written before the task ends, so one read after seeing its end gets them all.
      const hadEnded = hasEnded(task);
      const piece = await api.analyses
        .log({ id, offset }, { signal, retry: true })
        .catch(async (error: unknown) => {
          // A task that waits for its turn has no log yet.
          if (!(error instanceof NotFoundError) || !given.follow || hadEnded) throw error;
          return {
            text: '',
            next_offset: offset,
            task: (await api.samples.get({ id }, { signal })).task ?? task,
          };
        });
      const isOtherAttempt = offset > 0 && (piece.task.id !== task.id || piece.task.attempt !== task.attempt);
      task = piece.task;
      offset = isOtherAttempt ? 0 : piece.next_offset;
      if (isOtherAttempt) continue;
      if (options.json) whole += piece.text;
      else if (piece.text)
        connected.print(piece.text.replace(/\n$/, '').split('\n').map(plainText).join('\n'));
      if (piece.text) continue;
      if (!given.follow || hadEnded) break;
      if (!hasEnded(task)) await sleep(FOLLOW_MS, undefined, { signal });
    }
    if (options.json) connected.print(JSON.stringify({ task, text: whole }, null, 2));
    if (!given.follow || !task.error) return;
    connected.say(`varya: ${task.error.detail}`);
    connected.setExitCode(task.error.kind === 'input' ? EXIT.input : EXIT.failed);
  },
);
