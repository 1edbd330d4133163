import { toFailure } from '../../core/errors.js';
import { VERSION } from '../../core/node/package.js';
import { chosenServer, withServer, type Connected } from '../connect.js';
import type { Context } from '../context.js';
import { say, type Finding } from './finding.js';

const area = 'server';

/** The dashboard is opened where this command reaches the server; the home's owner asks about its public address. */
async function* examineBucket(
  { api, signal }: Pick<Connected, 'api' | 'signal'>,
  origin: string | undefined,
): AsyncGenerator<Finding> {
  const { kind, fault } = await api.system.checkStorage({ origin }, { signal });
  if (fault)
    yield {
      area: 'storage',
      status: 'fail',
      detail: say('storage.fault', { fault }),
      remedy: say('storage.seeManual'),
    };
  else if (kind === 's3') yield { area: 'storage', status: 'ok', detail: say('storage.allows') };
}

async function* examine({ api, client, signal, isHomeOwner }: Connected): AsyncGenerator<Finding> {
  const { version } = await api.system.health({}, { signal });
  const detail = say('server.answers', { url: client.server, version });
  yield version === VERSION
    ? { area, status: 'ok', detail }
    : { area, status: 'warn', detail, remedy: say('server.match', { version: VERSION }) };
  const { email, role } = await api.accounts.me({}, { signal });
  yield { area, status: 'ok', detail: say('server.account', { email, role }) };
  if (!isHomeOwner && (await api.references.list({}, { signal })).count === 0)
    yield { area, status: 'warn', detail: say('reference.none'), remedy: say('server.askAdmin') };
  const { count: samples } = await api.samples.list({ known_faults: true, page_size: 1 }, { signal });
  if (samples > 0)
    yield {
      area,
      status: 'warn',
      detail: { key: 'faults:notice', params: { samples } },
      remedy: { key: 'faults:listThem' },
    };
  if (role !== 'admin') return;
  if ((await api.setups.settings({}, { signal })).registration_unreviewed)
    yield { area, status: 'warn', detail: { key: 'server:home.registrationOpen' } };
  yield* examineBucket({ api, signal }, isHomeOwner ? undefined : client.server);
}

function remedyFor(context: Context, failure: ReturnType<typeof toFailure>): string {
  if (failure.kind === 'unauthorised') return 'server.logIn';
  if (/cert|self.signed/i.test(JSON.stringify(failure.params))) return 'server.trustCa';
  return chosenServer(context) ? 'server.checkAddress' : 'server.seeLog';
}

export async function checkServer(context: Context): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    await withServer(context, async (connected) => {
      for await (const finding of examine(connected)) findings.push(finding);
    });
  } catch (error) {
    context.signal.throwIfAborted();
    const failure = toFailure(error);
    findings.push({ area, status: 'fail', detail: failure, remedy: say(remedyFor(context, failure)) });
  }
  return findings;
}
