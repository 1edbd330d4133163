// `node dashboard.js VARYA` starts `VARYA serve`, and fetches the dashboard with every file that its page names.
// It imports only Node's own modules, so that it also runs where there is nothing but a bundle.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const server = spawn(String(process.argv[2]), ['serve', '--port', '0', '--json'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(server, 'exit');
try {
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), ended]);
  assert.equal(typeof line, 'string', 'The server did not start.');
  const { url } = JSON.parse(line);
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  const files = [...page.matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, path]) => String(path));
  assert.ok(
    files.some((path) => path.endsWith('.js')),
    `The page has no script: ${page}`,
  );
  for (const path of files) {
    const reply = await fetch(url + path);
    assert.equal(reply.status, 200, path);
    assert.doesNotMatch(String(reply.headers.get('content-type')), /html/, path);
    await reply.arrayBuffer();
  }
} finally {
  server.kill();
  await ended;
}
