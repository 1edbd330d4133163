// The exchange with an OpenID Connect provider: the authorization code flow, with PKCE, a state and a nonce.
import { email } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { SIGN_ON_PATH, TERMINAL_STATE, type singleSignOn } from '../../../core/contract/single-sign-on.js';
import { errorCode, errorText, InputError, VaryaError } from '../../../core/errors.js';
import { isLoopback } from '../../platform/config.js';
import { HttpError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { siteUrl } from '../accounts/letters.js';

type Site = Pick<Services, 'config' | 'log' | 'ownUrl'>;

/** What the provider's answer must match. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

export interface Identity {
  issuer: string;
  subject: string;
  /** Null unless the provider vouches for it. */
  verifiedEmail: string | null;
}

const TIMEOUT_SECONDS = 15;

/** The provider's own word for a refusal, such as `access_denied`, or else the library's. */
function reasonOf(error: unknown): string {
  const { error: word, cause } = error as { error?: unknown; cause?: unknown };
  return typeof word === 'string'
    ? word
    : (errorCode(cause) ?? errorText(cause instanceof Error ? cause : error));
}

/** The provider is asked anew each time: logins are few, and its keys and addresses may change. */
async function connect({ config, log }: Site) {
  const {
    VARYA_OIDC_ISSUER: issuer,
    VARYA_OIDC_CLIENT_ID: clientId,
    VARYA_OIDC_CLIENT_SECRET: secret,
  } = config;
  if (!issuer || !clientId) throw new InputError('sso:notSetUp');
  const oidc = await import('openid-client');
  const { fetch } = await import('undici');
  const { dispatcherFor } = await import('../../../core/node/transport.js');
  const url = new URL(issuer);
  try {
    const provider = await oidc.discovery(
      url,
      clientId,
      {},
      secret ? oidc.ClientSecretBasic(secret) : oidc.None(),
      {
        timeout: TIMEOUT_SECONDS,
        execute: [
          oidc.enableNonRepudiationChecks,
          ...(isLoopback(url.hostname) ? [oidc.allowInsecureRequests] : []),
        ],
        // Node's own fetch knows nothing of HTTPS_PROXY.
        [oidc.customFetch]: (address, options) =>
          fetch(address, { ...options, dispatcher: dispatcherFor(address) } as Parameters<
            typeof fetch
          >[1]) as unknown as Promise<Response>,
      },
    );
    return { oidc, provider };
  } catch (error) {
    log.error({ err: error }, 'Could not read the configuration of the OpenID Connect provider');
    throw new VaryaError('sso:unreachable', { host: url.host, reason: reasonOf(error) });
  }
}

export async function askProvider(
  site: Site,
  { is_terminal, asks_again }: ParsedInputOf<typeof singleSignOn.start>,
): Promise<{ url: string; checks: Checks }> {
  const { oidc, provider } = await connect(site);
  const checks = {
    pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
    expectedState: (is_terminal ? TERMINAL_STATE : '') + oidc.randomState(),
    expectedNonce: oidc.randomNonce(),
  };
  const url = oidc.buildAuthorizationUrl(provider, {
    redirect_uri: siteUrl(site) + SIGN_ON_PATH,
    scope: 'openid email',
    code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
    code_challenge_method: 'S256',
    state: checks.expectedState,
    nonce: checks.expectedNonce,
    ...(asks_again && { prompt: 'login' }),
  });
  return { url: url.href, checks };
}

export async function readAnswer(site: Site, answer: string, checks: Checks): Promise<Identity> {
  const { oidc, provider } = await connect(site);
  const returned = new URL(siteUrl(site) + SIGN_ON_PATH);
  returned.search = URL.canParse(answer) ? new URL(answer).search : answer;
  try {
    const tokens = await oidc.authorizationCodeGrant(provider, returned, checks);
    const claims = tokens.claims()!;
    // Some providers put the address in the token, and others only in their user information.
    const isInToken = 'email_verified' in claims || !provider.serverMetadata().userinfo_endpoint;
    const person = isInToken ? claims : await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub);
    const address = person.email_verified === true ? email.safeParse(person.email).data : undefined;
    return { issuer: claims.iss, subject: claims.sub, verifiedEmail: address ?? null };
  } catch (error) {
    throw new HttpError(401, 'sso:refused', { reason: reasonOf(error) });
  }
}
