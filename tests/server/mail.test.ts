// Every letter that Varya sends, by each way that leads to it, as a real SMTP server receives it.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import en from '../../locales/en/mail.json' with { type: 'json' };
import ru from '../../locales/ru/mail.json' with { type: 'json' };
import { scratchFile } from '../support/files.js';
import { smtpServer } from '../support/mail.js';
import { PASSWORD, testServer } from '../support/server.js';

const FROM = 'Laboratory <lab@example.org>';
const REFUSED = 'refused@example.org';
const logFile = scratchFile('server.log', '');
let server, smtp;
beforeAll(async () => {
  smtp = await smtpServer({
    authOptional: false,
    allowInsecureAuth: true,
    onAuth: ({ username, password }, _, done) =>
      password === 'p@ss word' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _, done) => done(address === REFUSED ? new Error('No such mailbox') : null),
  });
  const url = smtp.url.replace('//', '//varya:p%40ss%20word@');
  server = await testServer({ env: { VARYA_SMTP_URL: url, VARYA_MAIL_FROM: FROM }, logFile });
  await server.owner.api.setups.updateSettings({ registration_open: true });
});

const guest = (language) => server.client({ language }).api.registration;

async function changeAddress(language, email) {
  const user = await server.user();
  user.language = language;
  await user.api.accounts.changeEmail({ email, current_password: PASSWORD });
}

/** The letter, the language, the hours that its link lasts, and what sends it to a new address. */
const WAYS = [
  ['confirm', 'en', 48, (language, email) => guest(language).register({ email, password: PASSWORD })],
  ['confirm', 'ru', 48, changeAddress],
  [
    'confirm',
    'ru',
    48,
    (language, email) => guest(language).resendConfirmation({ email }),
    { email_confirmed: 0 },
  ],
  ['reset', 'en', 2, (language, email) => guest(language).requestReset({ email }), {}],
  ['reset', 'ru', 2, (language, email) => guest(language).requestReset({ email }), {}],
  ['exists', 'en', null, changeAddress, {}],
  ['exists', 'ru', null, (language, email) => guest(language).register({ email, password: PASSWORD }), {}],
  ...['en', 'ru'].map((each) => [
    'invite',
    each,
    48,
    (language, email) => server.client({ token: server.owner.token, language }).api.users.create({ email }),
  ]),
].map(([letter, language, hours, send, account], at) => ({
  letter,
  language,
  hours,
  send,
  account,
  email: `person-${at}@example.org`,
}));

it('knows of no letter that is not tried here in both languages', () => {
  const tried = new Set(WAYS.map(({ letter, language }) => `${letter} ${language}`));
  expect([...tried].sort()).toEqual(
    Object.keys(en)
      .flatMap((letter) => [`${letter} en`, `${letter} ru`])
      .sort(),
  );
});

it.each(WAYS)(
  'sends $letter in $language to $email',
  async ({ letter, language, hours, send, account, email }) => {
    if (account) await server.user('user', { email, ...account });
    await send(language, email);
    const { from, subject, text, token } = await smtp.next(email);
    const parameter = letter === 'confirm' ? 'email_confirmation_token' : 'password_reset_token';
    const link = hours ? `${server.url}/?${parameter}=${token}` : server.url;
    const wanted = { en, ru }[language][letter];
    expect({ from, subject, text: text.replaceAll('\r\n', '\n').trimEnd() }).toEqual({
      from: FROM,
      subject: wanted.subject,
      text: wanted.text.replace('{{link}}', link).replace('{{hours}}', hours),
    });
    if (letter === 'confirm')
      expect(await guest('en').confirmEmail({ [parameter]: token })).toEqual({ email });
  },
);

it('logs a letter that the SMTP server refuses, without its link or the password, and answers as ever', async () => {
  await server.owner.api.users.create({ email: REFUSED });
  await server.services.mail.drain();
  await expect.poll(() => readFileSync(logFile, 'utf8')).toMatch(/"smtpStatus":550.*Could not send a letter/);
  expect(readFileSync(logFile, 'utf8')).not.toMatch(/token=|ss( |%20)word/);
});
