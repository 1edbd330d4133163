import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';

/** A TCP relay on loopback, whose connections share one slow line towards the server. */
export async function openSlowRelay(
  target: string,
  bytesPerSecond: number,
): Promise<{ url: string; close(): void }> {
  const { hostname, port } = new URL(target);
  let lineFreeAtMs = 0;
  async function* slowly(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      lineFreeAtMs = Math.max(lineFreeAtMs, Date.now()) + (1000 * chunk.length) / bytesPerSecond;
      await delay(lineFreeAtMs - Date.now());
      yield chunk;
    }
  }
  const relay = createServer((client) => {
    const server = connect(Number(port), hostname);
    server.pipe(client);
    pipeline(client, slowly, server, () => client.destroy());
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, close: () => relay.close() };
}
