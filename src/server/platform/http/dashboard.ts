import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { API_PREFIX } from '../../../core/contract/endpoint.js';
import { PACKAGE_ROOT } from '../../../core/node/package.js';
import { HttpError } from '../errors.js';

/** No request may leave for another host, except an upload's parts for the bucket. MUI writes its styles inline. */
const contentPolicy = (bucketOrigin: string | null) =>
  [
    "default-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    `connect-src 'self' blob: data: ${bucketOrigin ?? ''}`.trim(),
    "frame-src 'self' blob:",
    // Chromium shows a report's preview with a plug-in.
    'object-src blob:',
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Serves the built dashboard. Its router uses history mode, so every path that is not a file or the API is the page. */
export async function addDashboard(app: FastifyInstance, bucketOrigin: string | null): Promise<void> {
  const root = join(PACKAGE_ROOT, 'dist/web');
  // The names of the assets change with their content.
  await app.register(fastifyStatic, {
    root: join(root, 'assets'),
    prefix: '/assets/',
    maxAge: '1y',
    immutable: true,
    preCompressed: true,
  });
  app.setNotFoundHandler((request, reply) => {
    const isPage =
      ['GET', 'HEAD'].includes(request.method) &&
      !request.url.startsWith(API_PREFIX) &&
      !request.url.startsWith('/assets/');
    if (!isPage) throw new HttpError(404, 'server:request.noRoute');
    return reply
      .header('content-security-policy', contentPolicy(bucketOrigin))
      .header('cache-control', 'no-cache')
      .sendFile('index.html', root, { cacheControl: false });
  });
}
