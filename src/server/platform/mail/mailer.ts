import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../config.js';
import type { Log } from '../log.js';

export interface Letter {
  to: string;
  subject: string;
  text: string;
}

/** Sends letters by SMTP, or with none configured leaves them in the home's `outbox` folder. */
export class Mailer {
  private readonly sending = new Set<Promise<void>>();

  constructor(
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  /** Returns at once: how long a reply takes, or whether it fails, must not tell that a letter was sent. */
  send(letter: Letter): void {
    const sent = this.deliver({ ...letter, from: this.config.VARYA_MAIL_FROM })
      .catch((error: unknown) => {
        // The log cuts an error's words short, since they may name a person. The status says what went wrong.
        const { responseCode } = error as { responseCode?: number };
        this.log.error({ err: error, smtpStatus: responseCode }, 'Could not send a letter');
      })
      .finally(() => this.sending.delete(sent));
    this.sending.add(sent);
  }

  async drain(): Promise<void> {
    await Promise.all(this.sending);
  }

  private async deliver(letter: Letter & { from: string }): Promise<void> {
    const { createTransport } = await import('nodemailer');
    const { VARYA_SMTP_URL: url, home } = this.config;
    if (url) return void (await createTransport(url).sendMail(letter));

    const { message } = await createTransport({ streamTransport: true, buffer: true }).sendMail(letter);
    const path = join(
      home,
      'outbox',
      `${new Date().toISOString().replaceAll(':', '')}-${randomUUID().slice(0, 8)}.eml`,
    );
    await mkdir(join(home, 'outbox'), { recursive: true, mode: 0o700 });
    await writeFile(`${path}.new`, message, { mode: 0o600 });
    await rename(`${path}.new`, path);
    this.log.warn({ path }, 'VARYA_SMTP_URL is not set, so a letter was left in the outbox');
  }
}
