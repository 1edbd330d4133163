import { Alert, LinearProgress, Paper } from '@mui/material';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { hasEnded } from '../../../core/contract/jobs.js';
import type { Sample } from '../../../core/contract/samples.js';
import { sleep } from '../../../core/sdk/clock.js';
import { describeError } from '../../../core/sdk/errors.js';
import { refresh } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';

const POLL_MS = 2000;
const NEAR_END_PIXELS = 60;

/** The latest task's log, which follows a running task for as long as the reader stays at its end. */
export function Log({ sample: { id, task } }: { sample: Sample }): ReactNode {
  const { t, language } = useLanguage();
  const [log, setLog] = useState<{ text?: string; error?: unknown }>({});
  const pane = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  const [wasBusy] = useState(task !== null && !hasEnded(task));
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    async function follow() {
      let offset = 0;
      let text = '';
      while (!signal.aborted) {
        const part = await api.analyses
          .log({ id, offset }, { signal })
          .catch((error: unknown) => void (signal.aborted || setLog({ text, error })));
        if (part) setLog({ text: (text += part.text) });
        offset = part?.next_offset ?? offset;
        if (part?.text) continue;
        if (part ? hasEnded(part.task) : !wasBusy) return void (wasBusy && refresh());
        await sleep(client.clock, POLL_MS, signal);
      }
    }
    void follow();
    return () => stop.abort();
  }, [id, wasBusy]);
  useEffect(() => {
    if (isFollowing.current) pane.current?.scrollTo(0, pane.current.scrollHeight);
  }, [log]);
  if (log.text === undefined) return <LinearProgress aria-label={t('web:loading')} />;
  return (
    <>
      {log.error !== undefined && <Alert severity="info">{describeError(log.error, language)}</Alert>}
      <Paper
        component="pre"
        ref={pane}
        variant="outlined"
        tabIndex={0}
        role="log"
        aria-label={t('web:tabs.log')}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS)
        }
        sx={{
          flex: 1,
          minHeight: 120,
          m: 0,
          p: 1.5,
          overflow: 'auto',
          fontSize: 12,
          whiteSpace: 'pre-wrap',
          overflowWrap: 'anywhere',
        }}
      >
        {log.text}
      </Paper>
    </>
  );
}
