import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

export type GateState = 'open' | 'unreachable' | 'full';

/** SeaweedFS cannot be filled and emptied on demand. This is how MinIO documents its answer to a write then. */
const FULL =
  '<Error><Code>XMinioStorageFull</Code><Message>Storage backend has reached its minimum free drive threshold.</Message></Error>';

export interface Gate {
  url: string;
  /** `unreachable` also cuts what is under way. */
  set(state: GateState): void;
  /** How many requests it has turned away or cut. */
  readonly refusals: number;
  close(): void;
}

/** Stands on loopback in front of the real S3 server, to take it away or make it full. */
export async function openGate(target: string): Promise<Gate> {
  let state: GateState = 'open';
  let refusals = 0;
  const server = createServer((incoming, response) => {
    const { method, headers } = incoming;
    if (state === 'unreachable' || (state === 'full' && method === 'PUT')) {
      refusals += 1;
      if (state === 'unreachable') return void incoming.socket.destroy();
      return void incoming.resume().once('end', () => response.writeHead(507).end(FULL));
    }
    const outgoing = request(target + (incoming.url ?? ''), { method, headers }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers), () => undefined),
    );
    outgoing.on('error', () => response.destroy());
    response.once('close', () => response.writableFinished || outgoing.destroy());
    incoming.pipe(outgoing);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    set(next) {
      state = next;
      if (next === 'unreachable') server.closeAllConnections();
    },
    get refusals() {
      return refusals;
    },
    close: () => server.close().closeAllConnections(),
  };
}
