import { z } from 'zod';
import { byId, id, moment, nothing, shortText } from './common.js';
import { EVERYONE, ROLES, STAFF, type EndpointGroup } from './endpoint.js';
import { LIMITS } from './limits.js';

export const email = z.email().max(254).toLowerCase();
export const password = z.string().min(LIMITS.passwordMinLength).max(LIMITS.passwordMaxLength);

export const sessionSchema = z.object({
  accessToken: z.string(),
  userId: id,
  role: z.enum(ROLES),
  email: z.string(),
  user_uuid: z.string(),
});
export type Session = z.output<typeof sessionSchema>;

export const userSchema = z.object({
  id,
  uuid: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  first_name: z.string(),
  last_name: z.string(),
  created: moment,
});
export type User = z.output<typeof userSchema>;

export const accounts = {
  login: {
    method: 'POST',
    path: 'users/login/',
    summary: 'Log in with an e-mail address and a password',
    access: 'public',
    isAuthAttempt: true,
    input: z.object({ email, password: z.string().min(1).max(LIMITS.passwordMaxLength) }),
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
} as const satisfies EndpointGroup;

export const users = {
  create: {
    method: 'POST',
    path: 'users/users/',
    summary: 'Create an account',
    access: STAFF,
    input: z.object({
      email,
      password,
      role: z.enum(ROLES).default('user'),
      first_name: shortText.default(''),
      last_name: shortText.default(''),
    }),
    output: userSchema,
  },
} as const satisfies EndpointGroup;
