import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Receiver {
  host: string;
  /** Every request's body, by its `webhook-id`. */
  received: Map<string, string[]>;
  close(): void;
}

/** A LIMS's end of the webhook. */
export async function openReceiver(): Promise<Receiver> {
  const received = new Map<string, string[]>();
  const server = createServer((request, response) => {
    const id = String(request.headers['webhook-id']);
    const accept = (body: string) => {
      received.set(id, [...(received.get(id) ?? []), body]);
      response.writeHead(204).end();
    };
    // Its sender may be killed in the middle.
    text(request).then(accept, () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { host: `127.0.0.1:${port}`, received, close: () => server.close().closeAllConnections() };
}
