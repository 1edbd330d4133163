// Prints N loopback ports that are free, for the scripts that start throwaway servers.
import { once } from 'node:events';
import { createServer } from 'node:net';

const servers = Array.from({ length: Number(process.argv[2] ?? 1) }, () =>
  createServer().listen(0, '127.0.0.1'),
);
await Promise.all(servers.map((server) => once(server, 'listening')));
console.log(
  servers.map((server) => /** @type {import('node:net').AddressInfo} */ (server.address()).port).join(' '),
);
for (const server of servers) server.close();
