/** Bytes that can be read more than once, as a retry needs. A `Blob` is one. */
export interface Bytes {
  readonly size: number;
  stream(): AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;
}

export interface TransportRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | Bytes;
  signal: AbortSignal;
  /** Called with the bytes of the body sent so far, beginning with 0, where the platform tells. */
  onSent?(bytes: number): void;
}

export interface TransportResponse {
  status: number;
  header(name: string): string | undefined;
  body: AsyncIterable<Uint8Array>;
}

/** Makes one HTTP request. It rejects only when no reply came. */
export type Transport = (request: TransportRequest) => Promise<TransportResponse>;

/** Safari cannot iterate a stream itself. */
export async function* chunksOf(stream: ReturnType<Bytes['stream']> | null): AsyncGenerator<Uint8Array> {
  if (!stream) return;
  if (!('getReader' in stream)) return yield* stream;
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

export async function toBlob(chunks: AsyncIterable<Uint8Array>, type = ''): Promise<Blob> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of chunks) parts.push(chunk as Uint8Array<ArrayBuffer>);
  return new Blob(parts, { type });
}

export async function toText(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of chunks) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}

/** Works wherever there is `fetch`. In Node, `varya/node` has one that streams and reports progress. */
export const fetchTransport: Transport = async ({ url, method, headers, body, signal }) => {
  const isStream = typeof body === 'object' && !(body instanceof Blob);
  const content = isStream ? await toBlob(chunksOf(body.stream())) : body;
  const response = await fetch(url, { method, headers, body: content, signal });
  return {
    status: response.status,
    header: (name) => response.headers.get(name) ?? undefined,
    body: chunksOf(response.body),
  };
};
