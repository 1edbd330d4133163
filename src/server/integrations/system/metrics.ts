import { createServer } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { bind, closeServer } from '../../platform/http/listen.js';
import { WAITING } from '../../platform/jobs/queue.js';
import type { Services } from '../../platform/services.js';
import { requireReady } from './readiness.js';

/** A gauge that is read at each scrape. While its source is away it has no value, and the others still do. */
function addGauge(
  registry: Registry,
  [name, help, ...labelNames]: [string, string, ...string[]],
  read: () => Promise<{ value: number; [label: string]: string | number }[]>,
): void {
  new Gauge({
    name,
    help,
    labelNames,
    registers: [registry],
    async collect() {
      const rows = await read().catch(() => []);
      this.remove({});
      if (labelNames.length > 0) this.reset();
      for (const { value, ...labels } of rows) this.set(labels, value);
    },
  });
}

function addStateGauges(registry: Registry, services: Pick<Services, 'clock' | 'db' | 'storage'>): void {
  const { db, storage, clock } = services;
  addGauge(registry, ['varya_ready', '1 if the database and the storage answer'], () =>
    requireReady(services).then(
      () => [{ value: 1 }],
      () => [{ value: 0 }],
    ),
  );
  addGauge(
    registry,
    ['varya_jobs', 'Jobs that are under way or have failed, on all servers', 'kind', 'status'],
    () =>
      db
        .selectFrom('jobs')
        .select((eb) => ['kind', 'status', eb.fn.countAll<number>().as('value')])
        .where('status', 'in', [...ACTIVE_TASK_STATUSES, 'error'])
        .groupBy(['kind', 'status'])
        .execute(),
  );
  addGauge(
    registry,
    ['varya_oldest_waiting_job_seconds', 'Age of the oldest job that no server has taken'],
    async () => {
      const oldest = await db
        .selectFrom('jobs')
        .select('created')
        .where('status', 'in', WAITING)
        .orderBy('id')
        .limit(1)
        .executeTakeFirst();
      return [{ value: oldest ? (clock.now() - Date.parse(oldest.created)) / 1000 : 0 }];
    },
  );
  addGauge(registry, ['varya_storage_free_bytes', 'Free space of a storage that is a folder'], async () => {
    const value = await storage.freeBytes();
    return value === null ? [] : [{ value }];
  });
}

/**
 * Serves Prometheus metrics on a port of their own, so that a scraper needs no account and the proxy never offers
 * them. Returns the function that stops it.
 */
export async function serveMetrics(
  app: FastifyInstance,
  services: Pick<Services, 'clock' | 'config' | 'db' | 'storage'>,
  port: number,
): Promise<() => Promise<void>> {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  addStateGauges(registry, services);
  const durations = new Histogram({
    name: 'varya_http_request_duration_seconds',
    help: 'Time to answer, by the pattern of the route',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
    registers: [registry],
  });
  app.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
    durations.observe(
      { method, route: routeOptions.url ?? 'other', status: reply.statusCode },
      reply.elapsedTime / 1000,
    );
    done();
  });

  const server = createServer((request, response) => {
    if (request.url !== '/metrics') return void response.writeHead(404).end();
    registry.metrics().then(
      (text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await bind(server, services.config.VARYA_METRICS_HOST, [port]);
  return () => closeServer(server);
}
