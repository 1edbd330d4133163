import { sql } from 'kysely';
import { now } from '../../platform/clock.js';
import { digestOf } from '../../platform/digest.js';
import { HttpError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';

declare module '../../platform/services.js' {
  interface Services {
    throttle: Throttle;
  }
}

const WINDOW_MS = 15 * 60_000;

/** Tries in 15 minutes. A whole laboratory may sit behind one address, so that limit is wide. */
const TRIES = { password: 10, letter: 5, address: 200 };
type Subject = [kind: keyof typeof TRIES, name: string];

/** Limits guessing at passwords and the sending of letters. The counts are in the database, so all servers share them. */
export class Throttle {
  constructor(private readonly services: Pick<Services, 'db' | 'clock'>) {}

  /** Counts a try before it is made, so that tries in parallel count too. */
  async admit(...subjects: Subject[]): Promise<void> {
    const { db, clock } = this.services;
    const expires = now({ clock }, WINDOW_MS);
    const isOver = sql<boolean>`tries.expires <= ${now({ clock })}`;
    for (const subject of subjects) {
      const counted = await db
        .insertInto('tries')
        .values({ subject: digestOf(subject), tries: 1, expires })
        .onConflict((conflict) =>
          conflict
            .column('subject')
            .doUpdateSet({
              tries: sql`case when ${isOver} then 1 else tries.tries + 1 end`,
              expires: sql`case when ${isOver} then ${expires} else tries.expires end`,
            })
            .where(sql<boolean>`(${isOver} or tries.tries < ${TRIES[subject[0]]})`),
        )
        .returning('tries')
        .executeTakeFirst();
      if (!counted) throw await this.refusal(subject);
    }
  }

  /** Takes back a try that succeeded. */
  async forgive(...subjects: Subject[]): Promise<void> {
    for (const subject of subjects) {
      await this.services.db
        .updateTable('tries')
        .set((eb) => ({ tries: eb('tries', '-', 1) }))
        .where('subject', '=', digestOf(subject))
        .where('tries', '>', 0)
        .execute();
    }
  }

  private async refusal(subject: Subject): Promise<HttpError> {
    const { db, clock } = this.services;
    const row = await db
      .selectFrom('tries')
      .select('expires')
      .where('subject', '=', digestOf(subject))
      .executeTakeFirst();
    const waitMs = row ? Date.parse(row.expires) - clock.now() : 1;
    return new HttpError(429, 'server:account.tooManyTries', { count: Math.ceil(waitMs / 60_000) });
  }
}
