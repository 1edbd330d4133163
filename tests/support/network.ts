import { nodeTransport } from '../../src/core/node/transport.js';

/** The real transport, with each request noted and open to interference, as a network or a proxy might. */
export function tappedTransport(interfere = (request, send) => send(request)) {
  const requests = [];
  const transport = (request) => {
    requests.push(request);
    return interfere(request, nodeTransport);
  };
  return Object.assign(transport, { requests });
}

/** What a proxy in front of the server might answer. */
export function reply(status, text, headers = {}) {
  return { status, header: (name) => headers[name], body: [Buffer.from(text)] };
}

export const droppedConnection = () =>
  Promise.reject(Object.assign(new Error('reset'), { code: 'ECONNRESET' }));
