import { chunksOf, fetchTransport, type Transport } from '../../core/sdk/transport.js';

/** A file goes by XMLHttpRequest, since `fetch` tells nothing of a body until all of it has gone. */
export const browserTransport: Transport = (request) => {
  const { url, method, headers, body, signal, onSent } = request;
  if (!(body instanceof Blob)) return fetchTransport(request);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    xhr.open(method, url);
    xhr.responseType = 'blob';
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded }) => onSent?.(loaded);
    xhr.onloadend = () => {
      signal.removeEventListener('abort', abort);
      // A browser tells a page no more than that there was no reply.
      if (xhr.status === 0) return reject(new Error('Failed to send'));
      resolve({
        status: xhr.status,
        header: (name) => xhr.getResponseHeader(name) ?? undefined,
        body: chunksOf((xhr.response as Blob | null)?.stream() ?? null),
      });
    };
    signal.addEventListener('abort', abort);
    onSent?.(0);
    xhr.send(body);
  });
};
