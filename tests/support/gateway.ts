import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { whenFileEnds } from './cleanup.js';

/**
 * A reverse proxy on loopback in front of a server. `passes` is asked once the server has answered; when it says no,
 * the answer never reaches the client. With `tls` it speaks HTTPS.
 */
export async function gateway(target: string, { passes = (_request) => true, tls = undefined } = {}) {
  const handle = (request, response) => {
    const { method, headers } = request;
    const onward = forward(target + request.url, { method, headers }, (answer) =>
      passes(request) ? answer.pipe(response.writeHead(answer.statusCode, answer.headers)) : answer.resume(),
    );
    request.on('error', () => onward.destroy()).pipe(onward.on('error', () => response.destroy()));
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  whenFileEnds(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { server, port, url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}` };
}
