import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { whenFileEnds } from './cleanup.js';

export const PUBLIC_KEY = 'https://disk.example/d/run?x=1&y=2';

/** Yandex Disk's documented API for one public folder, on loopback. `behaviour` can be changed between calls. */
export async function yandexDisk(files) {
  const behaviour = {
    dropAfterBytes: 0,
    ignoresRange: false,
    redirectHost: '',
    status: 0,
    isDamaged: false,
    ranges: [],
  };
  const item = (path) => ({
    type: 'file',
    name: path.split('/').at(-1),
    path,
    size: files[path].length,
    sha256: createHash('sha256').update(files[path]).digest('hex'),
  });

  function download(path, request, response) {
    const start = behaviour.ignoresRange
      ? 0
      : Number(/bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0);
    const bytes = behaviour.isDamaged ? Buffer.alloc(files[path].length) : files[path].subarray(start);
    behaviour.ranges.push(start);
    response.writeHead(start > 0 ? 206 : 200, { 'content-length': bytes.length });
    if (!behaviour.dropAfterBytes || bytes.length <= behaviour.dropAfterBytes) return response.end(bytes);
    response.write(bytes.subarray(0, behaviour.dropAfterBytes), () =>
      setTimeout(() => response.destroy(), 100),
    );
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://any');
    const path = searchParams.get('path') ?? '/';
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const query = `?path=${encodeURIComponent(path)}`;
    if (pathname === '/downloader')
      return response
        .writeHead(302, { location: `http://${behaviour.redirectHost || host}/storage${query}` })
        .end();
    if (pathname === '/storage') return download(path, request, response);
    if (behaviour.status) return json(behaviour.status, { error: 'DiskResourceDownloadLimitExceededError' });

    const inside = Object.keys(files).filter((name) => name.startsWith(path.replace(/\/?$/, '/')));
    if (searchParams.get('public_key') !== PUBLIC_KEY || !(files[path] || inside.length > 0))
      return json(404, { error: 'DiskNotFoundError' });
    if (pathname.endsWith('/download'))
      return json(200, { href: `http://${host}/downloader${query}`, method: 'GET', templated: false });
    if (files[path]) return json(200, item(path));
    // Smaller than any limit that is asked for, so that the client must page.
    const offset = Number(searchParams.get('offset') ?? 0);
    json(200, {
      type: 'dir',
      name: 'run',
      path,
      _embedded: {
        items: inside.slice(offset, offset + 2).map(item),
        limit: 2,
        offset,
        total: inside.length,
      },
    });
  });
  server.listen(0, '127.0.0.1');
  whenFileEnds(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return { host, apiUrl: `http://${host}/v1/disk/public/resources`, behaviour };
}
