import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import { API_PREFIX } from '../../../core/contract/endpoint.js';
import { jobs } from '../../../core/contract/jobs.js';
import { local } from '../../../core/contract/system.js';
import { UnavailableError } from '../errors.js';

/** With the time that workers get, under the 15 s after which a command that was told to stop ends regardless. */
const DRAIN_MS = 8000;
/** These only wait, and their clients ask again. */
const HELD_OPEN = [jobs.watch, local.hold].map(({ path }) => API_PREFIX + path);

/** Returns the function that turns new requests away, and waits for those under way to be answered. */
export function addDrain(app: FastifyInstance): () => Promise<void> {
  const underWay = new Set<ServerResponse>();
  let isDraining = false;
  app.addHook('onRequest', (request, reply, done) => {
    if (isDraining) {
      reply.header('connection', 'close');
      return done(new UnavailableError('server:home.stopping'));
    }
    if (!HELD_OPEN.includes(request.routeOptions.url ?? '')) {
      underWay.add(reply.raw);
      reply.raw.once('close', () => underWay.delete(reply.raw));
    }
    done();
  });
  return async () => {
    isDraining = true;
    const deadline = Date.now() + DRAIN_MS;
    while (underWay.size > 0 && Date.now() < deadline) await delay(10);
  };
}
