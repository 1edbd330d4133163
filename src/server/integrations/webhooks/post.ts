import { errorCode, errorText, VaryaError } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import { VERSION } from '../../../core/node/package.js';
import { unseal } from '../../laboratory/external-files/sealed-secret.js';
import { isListedHost } from '../../laboratory/external-files/source.js';
import type { Config } from '../../platform/config.js';
import type { Services } from '../../platform/services.js';
import { signedHeaders } from './signature.js';

const TIMEOUT_MS = 15_000;

/** `problem` is null where the receiver accepted the event. */
export interface Answer {
  problem: Message | null;
  status?: number;
  retryAfterMs?: number;
}

/** When an address is saved, and again before every attempt. */
export function addressProblem({ VARYA_WEBHOOK_HOSTS }: Config, address: string): Message | null {
  const url = new URL(address);
  if (url.username || url.password) return { key: 'webhooks:problem.credentials' };
  const hosts = VARYA_WEBHOOK_HOSTS.map((host) => host.toLowerCase());
  return isListedHost(hosts, url)
    ? null
    : { key: 'webhooks:problem.hostNotAllowed', params: { host: url.host } };
}

function problemOf(status: number): Message | null {
  if (status < 300) return null;
  return { key: status < 400 ? 'webhooks:problem.redirect' : 'webhooks:problem.status', params: { status } };
}

/** One attempt. No redirect is followed, and nothing of the receiver's body is kept. */
export async function postEvent(
  { clock, config }: Pick<Services, 'clock' | 'config'>,
  { url, secret }: { url: string; secret: string },
  { event_id, body }: { event_id: string; body: string },
  stop: AbortSignal,
): Promise<Answer> {
  const refused = addressProblem(config, url);
  if (refused) return { problem: refused };
  const [{ request }, { dispatcherFor }] = await Promise.all([
    import('undici'),
    import('../../../core/node/transport.js'),
  ]);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await request(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': `Varya/${VERSION}`,
        ...signedHeaders(unseal(secret, config.VARYA_SECRET_KEY!), event_id, body, clock.now()),
      },
      body,
      signal: AbortSignal.any([stop, timeout]),
      dispatcher: dispatcherFor(url),
    });
    await response.body.dump().catch(() => undefined);
    const status = response.statusCode;
    const retryAfter = String(response.headers['retry-after']);
    const retryAfterMs = /^\d+$/.test(retryAfter)
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter) - clock.now();
    return { problem: problemOf(status), status, retryAfterMs: retryAfterMs || 0 };
  } catch (error) {
    // Only `unseal` throws one of ours.
    if (error instanceof VaryaError) return { problem: { key: 'webhooks:problem.otherKey' } };
    if (timeout.aborted)
      return { problem: { key: 'webhooks:problem.timeout', params: { seconds: TIMEOUT_MS / 1000 } } };
    return {
      problem: {
        key: 'webhooks:problem.unreachable',
        params: { reason: errorCode(error) ?? errorText(error) },
      },
    };
  }
}
