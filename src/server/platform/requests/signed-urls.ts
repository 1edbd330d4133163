import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Clock } from '../../../core/sdk/clock.js';
import type { Database } from '../database/open.js';
import { HttpError } from '../errors.js';

declare module '../services.js' {
  interface Services {
    signer: UrlSigner;
  }
}

const SECRET_SETTING = 'url_secret';

/** Makes and checks URLs that stand in for a login, for one path and a limited time. */
export class UrlSigner {
  constructor(
    private readonly secret: string,
    private readonly clock: Clock,
  ) {}

  /** `path` begins with `/api/` and has no query. `tokenId` is the login that asks, and null for the home's owner. */
  sign(path: string, lifetimeMs: number, tokenId: number | null): string {
    const expires = String(this.clock.now() + lifetimeMs);
    const login = String(tokenId ?? 0);
    return `${path}?expires=${expires}&login=${login}&signature=${this.signature(path, expires, login)}`;
  }

  /** Gives the `tokenId` that the URL was signed for. */
  verify(url: string): number | null {
    const [path = '', query] = url.split('?');
    const parameters = new URLSearchParams(query);
    const expires = parameters.get('expires') ?? '';
    const login = parameters.get('login') ?? '';
    const given = Buffer.from(parameters.get('signature') ?? '');
    const expected = Buffer.from(this.signature(path, expires, login));
    const isGenuine = given.length === expected.length && timingSafeEqual(given, expected);
    if (!isGenuine || !(Number(expires) > this.clock.now()))
      throw new HttpError(403, 'server:request.badSignature');
    return Number(login) || null;
  }

  private signature(path: string, expires: string, login: string): string {
    return createHmac('sha256', this.secret).update(`${path}\n${expires}\n${login}`).digest('base64url');
  }
}

/** The secret is in the database, so URLs outlive a restart and work on every server that shares it. */
export async function openSigner(db: Database, clock: Clock): Promise<UrlSigner> {
  await db
    .insertInto('settings')
    .values({ name: SECRET_SETTING, value: randomBytes(32).toString('base64url') })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const { value } = await db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', SECRET_SETTING)
    .executeTakeFirstOrThrow();
  return new UrlSigner(value, clock);
}
