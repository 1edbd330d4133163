import { z } from 'zod';
import { byId, id, moment, name, nothing, pageOf, shortText, ids } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, ROLES, STAFF, type EndpointGroup } from './endpoint.js';
import { LIMITS } from './limits.js';
import { TOKEN_ACTIONS, tokenLimitsSchema } from './token-limits.js';

export const email = z.email().max(254).toLowerCase();
export const password = z.string().min(LIMITS.passwordMinLength).max(LIMITS.passwordMaxLength);
const anyPassword = z.string().min(1).max(LIMITS.passwordMaxLength);
const mailedToken = z.string().min(1).max(200);

/** Adds a new password, and its repetition where a form has one. */
function withNewPassword<Shape extends z.ZodRawShape>(shape: Shape) {
  return z
    .object({ ...shape, password, password_confirm: z.string().optional() })
    .refine(
      (input: { password?: unknown; password_confirm?: unknown }) =>
        (input.password_confirm ?? input.password) === input.password,
      { path: ['password_confirm'], message: 'core:validation.passwordsDiffer' },
    );
}

export const sessionSchema = z.object({
  accessToken: z.string(),
  userId: id,
  role: z.enum(ROLES),
  email: z.string(),
  user_uuid: z.string(),
});
export type Session = z.output<typeof sessionSchema>;

/** The Word templates of a user's reports. Null is the default for the type. */
export const templateChoices = { report_template_germ: id.nullable(), report_template_somat: id.nullable() };

export const userSchema = z.object({
  id,
  uuid: z.string(),
  email: z.string(),
  email_confirmed: z.boolean(),
  role: z.enum(ROLES),
  first_name: z.string(),
  last_name: z.string(),
  /** In roubles. */
  balance: z.number(),
  organization: z.object({ id, name: z.string() }).nullable(),
  /** In percent. */
  discount: z.number(),
  ...templateChoices,
  is_active: z.boolean(),
  /** The bytes of their sequencing files that the server stores. */
  total_files_size: z.int(),
  created: moment,
});
export type User = z.output<typeof userSchema>;

/** The replies of these never tell whether an address is registered. */
const BEFORE_LOGIN = { access: 'public', isAuthAttempt: true } as const;

export const accounts = {
  login: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/login/',
    summary: 'Log in with an e-mail address and a password',
    input: z.object({ email, password: anyPassword }),
    output: sessionSchema,
  },
  logout: {
    method: 'POST',
    path: 'users/logout/',
    summary: 'Revoke the token that made this call',
    access: EVERYONE,
    isAuthAttempt: true,
    input: nothing,
    output: nothing,
  },
  loginAs: {
    method: 'POST',
    path: 'users/users/{id}/login-as/',
    summary: "Open a session in another person's name",
    access: STAFF,
    input: byId,
    output: sessionSchema,
  },
  me: {
    method: 'GET',
    path: 'users/me/',
    summary: 'The account that is logged in',
    access: EVERYONE,
    input: nothing,
    output: userSchema,
  },
  updateMe: {
    method: 'PATCH',
    path: 'users/me/',
    summary: "Edit one's own account",
    access: EVERYONE,
    repeatable: true,
    input: z
      .object({ first_name: shortText, last_name: shortText, ...templateChoices, ...wasField })
      .partial(),
    output: userSchema,
  },
  changeEmail: {
    method: 'POST',
    path: 'users/me/email/',
    summary: 'Send a confirmation letter to a new address, and end every session',
    access: EVERYONE,
    input: z.object({ email, current_password: anyPassword }),
    output: nothing,
  },
  changePassword: {
    method: 'POST',
    path: 'users/me/password/',
    summary: 'Change the password, and end every other session',
    access: EVERYONE,
    input: withNewPassword({ current_password: anyPassword }),
    output: nothing,
  },
} as const satisfies EndpointGroup;

export const registration = {
  register: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/register/',
    summary: 'Ask for an account. A letter confirms the address',
    input: withNewPassword({ email, first_name: shortText.default(''), last_name: shortText.default('') }),
    output: nothing,
  },
  confirmEmail: {
    ...BEFORE_LOGIN,
    method: 'GET',
    path: 'users/confirm-email/',
    summary: 'Confirm an address with the token from its letter',
    input: z.object({ email_confirmation_token: mailedToken }),
    output: z.object({ email: z.string() }),
  },
  resendConfirmation: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/resend-confirmation/',
    summary: 'Send the confirmation letter again',
    input: z.object({ email }),
    output: nothing,
  },
  requestReset: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/reset-password/',
    summary: 'Send a letter for setting a new password',
    input: z.object({ email }),
    output: nothing,
  },
  resetPassword: {
    ...BEFORE_LOGIN,
    method: 'POST',
    path: 'users/reset-password/confirm/',
    summary: 'Set a new password with the token from its letter, and revoke every session and API token',
    input: withNewPassword({ password_reset_token: mailedToken }),
    output: nothing,
  },
} as const satisfies EndpointGroup;

const apiTokenSchema = z.object({
  id,
  name: z.string(),
  created: moment,
  expires: moment.nullable(),
  /** Null for one that can do all that its owner can. */
  limits: tokenLimitsSchema.nullable(),
});
export type ApiToken = z.output<typeof apiTokenSchema>;

export const apiTokens = {
  list: {
    method: 'GET',
    path: 'users/me/tokens/',
    summary: "The caller's API tokens",
    access: EVERYONE,
    input: nothing,
    output: pageOf(apiTokenSchema),
  },
  create: {
    method: 'POST',
    path: 'users/me/tokens/',
    summary: 'Make a named token for a script. It is shown only in this reply',
    access: EVERYONE,
    input: z.object({
      name,
      lifetime_days: z.int().min(1).max(3650).optional(),
      /** With these it can do nothing else, and can neither sign nor make a token. */
      actions: z.array(z.enum(TOKEN_ACTIONS)).min(1).optional(),
      /** It sees only these. It needs `actions`. */
      project_ids: ids.optional(),
    }),
    output: apiTokenSchema.extend({ token: z.string() }),
  },
  revoke: {
    method: 'DELETE',
    path: 'users/me/tokens/{id}/',
    summary: 'Revoke an API token',
    access: EVERYONE,
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
