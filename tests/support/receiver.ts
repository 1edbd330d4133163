import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { whenFileEnds } from './cleanup.js';

/** A LIMS's end of a webhook, on loopback. `answer` gives its status and headers, or nothing to leave the request hanging. */
export async function webhookReceiver() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const received = { path: request.url, headers: request.headers, body, event: JSON.parse(body) };
    requests.push(received);
    const answer = receiver.answer(received);
    if (answer) response.writeHead(answer.status, answer.headers).end();
  });
  const listen = (port: number) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const receiver = {
    requests,
    host: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}/hook`,
    answer: (_received): { status: number; headers?: Record<string, string> } | undefined => ({
      status: 204,
    }),
    goDown: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
    comeUp: () => listen(port),
  };
  whenFileEnds(receiver.goDown);
  return receiver;
}

export function isSignedWith(secret: string, { headers, body }): boolean {
  const hmac = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'));
  const expected = hmac.update([headers['webhook-id'], headers['webhook-timestamp'], body].join('.'));
  return headers['webhook-signature'] === `v1,${expected.digest('base64')}`;
}
