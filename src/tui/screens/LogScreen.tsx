import { useMemo, type ReactNode } from 'react';
import { hasEnded, type Task } from '../../core/contract/jobs.js';
import type { Sample } from '../../core/contract/samples.js';
import { NotFoundError } from '../../core/sdk/errors.js';
import { TextScreen } from '../components/TextScreen.js';
import { useBodySize, useEnvironment } from '../environment.js';
import { wrap } from '../text.js';
import { useLoad } from '../use-load.js';

const FOLLOW_MS = 1000;

interface Log {
  text: string;
  offset: number;
  /** None while there is no log yet. */
  task?: Task;
  isWhole?: boolean;
}

export function LogScreen({ sample }: { sample: Sample }): ReactNode {
  const { client, t } = useEnvironment();
  const { width } = useBodySize();
  const { data, error } = useLoad<Log>(
    async (signal, { text, offset, task: earlier } = { text: '', offset: 0 }) => {
      const piece = await client.api.analyses
        .log({ id: sample.id, offset }, { signal })
        .catch((cause: unknown) => {
          if (!(cause instanceof NotFoundError)) throw cause;
        });
      const isOtherAttempt =
        earlier && (earlier.id !== piece?.task.id || earlier.attempt !== piece.task.attempt);
      if (!piece || isOtherAttempt) return { text: '', offset: 0 };
      return {
        text: text + piece.text,
        offset: piece.next_offset,
        task: piece.task,
        isWhole: hasEnded(piece.task) && !piece.text,
      };
    },
    { refreshMs: ({ isWhole }) => (isWhole ? undefined : FOLLOW_MS) },
  );
  const text = data && (data.task ? data.text : t('core:notFound.log'));
  const lines = useMemo(
    () =>
      text
        ?.trimEnd()
        .split('\n')
        .flatMap((line) => wrap(line, width).map((part) => [part])),
    [text, width],
  );
  const task = data?.task;
  return (
    <TextScreen
      follows
      lines={lines}
      subtitle={task && t(`core:task.${task.status}`)}
      footnote={task?.error?.detail}
      error={error}
      bindings={[]}
    />
  );
}
