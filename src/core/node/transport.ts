import { Readable } from 'node:stream';
import { Agent, EnvHttpProxyAgent, request, type Dispatcher } from 'undici';
import { chunksOf, type Bytes, type Transport } from '../sdk/transport.js';

/** The SDK keeps its own time, on its own clock. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A megabyte at a time, progress on a slow line would stand still for most of a minute. */
const PIECE_BYTES = 256 * 1024;

let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

/** Honours HTTPS_PROXY and NO_PROXY, but never sends this machine's own traffic to a proxy. */
export function dispatcherFor(url: string): Dispatcher {
  if (LOOPBACK.test(new URL(url).hostname)) return (direct ??= new Agent(NO_TIMEOUTS));
  return (proxied ??= new EnvHttpProxyAgent(NO_TIMEOUTS));
}

async function* counted(bytes: Bytes, onSent?: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  let sent = 0;
  for await (const chunk of chunksOf(bytes.stream())) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      const piece = chunk.subarray(start, start + PIECE_BYTES);
      yield piece;
      sent += piece.length;
      onSent?.(sent);
    }
  }
}

export const nodeTransport: Transport = async ({ url, method, headers, body, signal, onSent }) => {
  const isStream = typeof body === 'object';
  if (isStream) onSent?.(0);
  const response = await request(url, {
    method,
    headers: isStream ? { ...headers, 'content-length': String(body.size) } : headers,
    body: isStream ? Readable.from(counted(body, onSent), { objectMode: false }) : body,
    signal,
    dispatcher: dispatcherFor(url),
  });
  // Whoever reads the body still meets its error; this keeps an abort before then from being uncaught.
  response.body.on('error', () => undefined);
  return {
    status: response.statusCode,
    header: (name) => [response.headers[name.toLowerCase()]].flat()[0],
    body: response.body,
  };
};
