import { request } from 'undici';
import type { StorageCheck } from '../../../core/contract/system.js';
import { errorCode, errorText } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import { dispatcherFor } from '../../../core/node/transport.js';
import type { Storage } from './storage.js';

const TIMEOUT_MS = 15_000;
const SENT_HEADERS = ['content-md5', 'content-type'];
const EMPTY_MD5 = '1B2M2Y8AsgTpgAmY7PhCfg==';

async function send(url: string, method: 'OPTIONS' | 'PUT', headers: Record<string, string>) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await request(url, { method, headers, signal, dispatcher: dispatcherFor(url) });
  await reply.body.dump();
  const allows = (header: string, value: string) =>
    String(reply.headers[`access-control-${header}`] ?? '')
      .split(',')
      .some((item) => ['*', value.toLowerCase()].includes(item.trim().toLowerCase()));
  return { isAccepted: reply.statusCode < 300, status: reply.statusCode, allows };
}

async function faultOf(url: string, origin: string): Promise<Message | null> {
  const preflight = await send(url, 'OPTIONS', {
    origin,
    'access-control-request-method': 'PUT',
    'access-control-request-headers': SENT_HEADERS.join(),
  });
  const isAllowed =
    preflight.isAccepted &&
    preflight.allows('allow-origin', origin) &&
    preflight.allows('allow-methods', 'PUT') &&
    SENT_HEADERS.every((header) => preflight.allows('allow-headers', header));
  if (!isAllowed) return { key: 'server:storage.corsRefuses', params: { origin } };
  const put = await send(url, 'PUT', { origin, 'content-md5': EMPTY_MD5, 'content-length': '0' });
  if (!put.isAccepted) return { key: 'server:storage.partRefused', params: { status: put.status } };
  return put.allows('expose-headers', 'etag') ? null : { key: 'server:storage.corsHidesEtag' };
}

/** Sends a part as a dashboard at `origin` would. Reading the rule would need more rights, and prove less. */
export async function checkCors(
  storage: Storage,
  origin: string,
): Promise<{ kind: StorageCheck['kind']; fault: Message | null }> {
  const address = await storage.uploadOrigin();
  if (address === null) return { kind: 'folder', fault: null };
  const key = 'cors-check';
  const upload = { id: await storage.beginUpload(key), key, size: 1, chunkSize: 1 };
  try {
    const url = await storage.partUrl(upload, { number: 1, md5: EMPTY_MD5 }, () => '');
    return { kind: 's3', fault: await faultOf(url, origin) };
  } catch (error) {
    const reason = errorCode(error) ?? errorText(error);
    return { kind: 's3', fault: { key: 'core:error.network', params: { address, reason } } };
  } finally {
    await storage.abortUpload(upload);
  }
}
