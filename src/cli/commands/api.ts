import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { Page } from '../../core/contract/common.js';
import { pathFields, type Endpoint } from '../../core/contract/endpoint.js';
import { allEndpoints } from '../../core/contract/index.js';
import { errorText, InputError } from '../../core/errors.js';
import { nearest } from '../../core/filter/nearest.js';
import { fileBytes } from '../../core/node/files.js';
import type { Download } from '../../core/sdk/client.js';
import { allPages } from '../../core/sdk/lookups.js';
import { readAssignments } from '../assignments.js';
import { withServer } from '../connect.js';
import { saveAs } from '../output/save.js';
import { localVerb } from '../verb.js';

interface Call {
  method: string;
  path: string;
  fields: string[];
  input?: string;
  all?: boolean;
}

/** The endpoint that a path means, and the fields that the path and its query give, as `FIELD=VALUE` words. */
function route(method: string, given: string): { endpoint: Endpoint; words: string[] } {
  const [path = '', query] = given.replace(/^\/?(api\/)?/, '').split(/\?(.*)/s);
  const parts = path.split('/').filter(Boolean);
  const all = allEndpoints().map(({ endpoint }) => ({
    endpoint,
    pattern: endpoint.path.split('/').filter(Boolean),
  }));
  const fitting = all
    .filter(
      ({ pattern }) =>
        pattern.length === parts.length &&
        pattern.every((part, at) => part.startsWith('{') || part === parts[at]),
    )
    .sort((a, b) => pathFields(a.endpoint).length - pathFields(b.endpoint).length);
  const found = fitting.find(({ endpoint }) => endpoint.method === method.toUpperCase());
  if (!found) {
    const similar = nearest(
      path.replace(/\d+/, '{id}'),
      all.map(({ endpoint }) => endpoint.path),
    );
    const others = fitting.map(({ endpoint }) => `${endpoint.method} ${endpoint.path}`).join(', ');
    throw new InputError('commands/api:unknown', {
      method,
      path,
      hint: others || similar || 'GET openapi.json',
    });
  }
  const inPath = found.pattern.flatMap((part, at) =>
    part.startsWith('{') ? `${part.slice(1, -1)}=${parts[at]}` : [],
  );
  return {
    endpoint: found.endpoint,
    words: [...[...new URLSearchParams(query)].map((pair) => pair.join('=')), ...inPath],
  };
}

async function jsonIn(file: string): Promise<object> {
  const content = await (file === '-' ? text(process.stdin) : readFile(file, 'utf8'));
  try {
    const parsed: unknown = JSON.parse(content.replace(/^\uFEFF/, ''));
    if (parsed?.constructor === Object) return parsed;
    throw new TypeError('not an object');
  } catch (error) {
    throw new InputError('commands/api:notJson', { file, reason: errorText(error) });
  }
}

export const define = localVerb<Call>(
  ['<method>', '<path>', '[fields...]', '--input <file>', '--all'],
  async (context, call) => {
    const { endpoint, words } = route(call.method, call.path);
    const assigned = readAssignments([...call.fields, ...words], endpoint.input);
    const secret = Object.keys(assigned).find((field) => /password|secret/.test(field));
    if (secret) throw new InputError('commands/api:secret', { field: secret });
    const file = call.input && endpoint.sendsFile ? await fileBytes(call.input) : undefined;
    const input = { ...(call.input && !file && (await jsonIn(call.input))), ...assigned };
    await withServer(context, async ({ client, signal }) => {
      const send = (more = {}): Promise<unknown> =>
        client.call(endpoint, { ...input, ...more }, { file, signal });
      if (endpoint.output === 'file') return saveAs(context, (await send()) as Download, '-');
      const isPaged = call.all && 'page' in endpoint.input.shape;
      const answer = await (isPaged ? allPages((page) => send(page) as Promise<Page<unknown>>) : send());
      context.print(JSON.stringify(answer, null, 2));
    });
  },
);
