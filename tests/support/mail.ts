import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { vi } from 'vitest';
import { whenFileEnds } from './cleanup.js';

function fromQuotedPrintable(text) {
  const bytes = text.replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(bytes, 'latin1').toString();
}

/** The text of a letter with one part, as SMTP carries it. */
export function letterText(raw) {
  const [head, body] = [raw.slice(0, raw.indexOf('\r\n\r\n')), raw.slice(raw.indexOf('\r\n\r\n') + 4)];
  if (/encoding: base64/i.test(head)) return Buffer.from(body, 'base64').toString();
  return fromQuotedPrintable(body.replace(/=\r\n/g, ''));
}

/** Unfolded, with its encoded words read. */
function headerOf(raw, name) {
  const [, value = ''] = new RegExp(`^${name}: (.*)`, 'm').exec(raw.replace(/\r\n[ \t]/g, ' ')) ?? [];
  return value.replace(/=\?UTF-8\?([BQ])\?([^?]*)\?=(?: (?==\?))?/g, (_, form, word) =>
    form === 'B' ? Buffer.from(word, 'base64').toString() : fromQuotedPrintable(word.replaceAll('_', ' ')),
  );
}

/** A real SMTP server on loopback. `options` are smtp-server's. */
export async function smtpServer(options = {}) {
  const letters = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    ...options,
    onData(stream, { envelope }, done) {
      void text(stream).then((raw) =>
        done(
          null,
          void letters.push({
            to: envelope.rcptTo[0].address,
            from: headerOf(raw, 'From'),
            subject: headerOf(raw, 'Subject'),
            text: letterText(raw),
          }),
        ),
      );
    },
  });
  whenFileEnds(() => new Promise((resolve) => server.close(resolve)));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
    letters,
    /** Takes the oldest unread letter to an address. */
    async next(to) {
      const letter = await vi.waitUntil(() => letters.find((each) => each.to === to), { timeout: 20_000 });
      letters.splice(letters.indexOf(letter), 1);
      return {
        from: letter.from,
        subject: letter.subject,
        text: letter.text,
        link: /http\S+token=\S+/.exec(letter.text)?.[0],
        token: /token=(\S+)/.exec(letter.text)?.[1],
      };
    },
  };
}
