import pRetry from 'p-retry';
import { TIMING } from '../contract/limits.js';
import { errorCode, errorText } from '../errors.js';
import { sleep, type Clock } from './clock.js';
import { ApiError, CancelledError, NetworkError, shorten, TimeoutError } from './errors.js';
import { Outflow } from './outflow.js';
import type { Transport, TransportRequest, TransportResponse } from './transport.js';

export interface Link {
  transport: Transport;
  clock: Clock;
}

/**
 * One request with the 60 s timeout. The time counts from the last sign of life, so a large part or download on a
 * slow line is not cut off while it moves.
 */
export async function exchange(
  link: Link,
  request: Omit<TransportRequest, 'signal'> & { signal?: AbortSignal },
): Promise<TransportResponse> {
  const { transport, clock } = link;
  const timeout = new AbortController();
  const { body = '' } = request;
  const outflow = new Outflow(link, typeof body === 'string' ? new Blob([body]).size : body.size);
  let isAnswered = false;
  let stopTimer = (): void => undefined;
  const restartTimer = () => {
    stopTimer();
    stopTimer = clock.after(TIMING.requestTimeoutMs, () => {
      if (!isAnswered && outflow.mayBeMoving) return restartTimer();
      outflow.timedOut();
      timeout.abort();
    });
  };
  const explain = (error: unknown) => {
    if (request.signal?.aborted) return new CancelledError();
    if (timeout.signal.aborted) return new TimeoutError('core:error.timeout');
    const address = new URL(request.url).origin;
    const reason = shorten(errorCode(error) ?? errorText(error));
    return new NetworkError('core:error.network', { address, reason }, { cause: error });
  };

  async function* watched(reply: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      restartTimer();
      for await (const chunk of reply) {
        // A slow reader is not the server's silence.
        stopTimer();
        yield chunk;
        restartTimer();
      }
    } catch (error) {
      throw explain(error);
    } finally {
      stopTimer();
    }
  }

  try {
    restartTimer();
    const response = await transport({
      ...request,
      signal: request.signal ? AbortSignal.any([request.signal, timeout.signal]) : timeout.signal,
      onSent(bytes) {
        if (isAnswered) return;
        outflow.sent(bytes);
        restartTimer();
        request.onSent?.(bytes);
      },
    });
    // A refusal may come before the body has gone.
    if (response.status < 300) outflow.arrived();
    return { ...response, body: watched(response.body) };
  } catch (error) {
    throw explain(error);
  } finally {
    isAnswered = true;
    stopTimer();
  }
}

export function isTransient(error: unknown): boolean {
  if (error instanceof ApiError) return error.status >= 500 || error.status === 408 || error.status === 429;
  return error instanceof NetworkError;
}

/** Up to 5 more attempts, at least 5 s apart. Only for what is safe to repeat. */
export function withRetries<Result>(
  attempt: () => Promise<Result>,
  { clock, signal, isWorthRetrying = isTransient }: RetryOptions,
): Promise<Result> {
  return pRetry(attempt, {
    retries: TIMING.retries,
    // The wait is taken on the injected clock, below.
    minTimeout: 0,
    async shouldRetry({ error, retriesLeft }) {
      if (retriesLeft === 0 || !isWorthRetrying(error)) return false;
      await sleep(clock, TIMING.retryDelayMs, signal);
      if (signal?.aborted) throw new CancelledError();
      return true;
    },
  });
}

interface RetryOptions {
  clock: Clock;
  signal?: AbortSignal;
  isWorthRetrying?(error: unknown): boolean;
}
