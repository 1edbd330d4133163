import { z } from 'zod';
import { sessionSchema } from './accounts.js';
import { byId, nothing } from './common.js';
import { ADMINS, type EndpointGroup } from './endpoint.js';

/** The dashboard's page to which the provider sends people back. */
export const SIGN_ON_PATH = '/sso';

/** Begins the `state` of a login that a terminal has asked for. That page then shows the answer, to be pasted there. */
export const TERMINAL_STATE = 'terminal.';

const BEFORE_LOGIN = { access: 'public', isAuthAttempt: true } as const;

export const singleSignOn = {
  start: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/login/sso/start/',
    summary: 'Begin a login by OpenID Connect: send the person to `url`, and keep `login_token`',
    isUnaudited: true,
    input: z.object({
      is_terminal: z.boolean().default(false),
      /** Have the provider ask who it is, although it may remember someone. */
      asks_again: z.boolean().default(false),
    }),
    output: z.object({ url: z.string(), login_token: z.string() }),
  },
  finish: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/login/sso/finish/',
    summary: "Exchange the provider's answer for a session",
    // It writes its own event, once it knows whose login it is. The answer must be in none.
    isUnaudited: true,
    input: z.object({
      login_token: z.string().min(1).max(200),
      /** The query with which the provider sent the person back, or that whole address. */
      answer: z.string().min(1).max(10_000),
    }),
    output: sessionSchema,
  },
  untie: {
    method: 'POST',
    path: 'users/users/{id}/untie-sso/',
    summary: "Forget which of the provider's people an account is, and end its sessions",
    access: ADMINS,
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
