import { z } from 'zod';
import { email, password, templateChoices, userSchema } from './accounts.js';
import { byId, id, listQuery, moment, name, nothing, pageOf, percent, shortText } from './common.js';
import { wasField } from './edits.js';
import { ROLES, STAFF, type EndpointGroup } from './endpoint.js';

const profile = z
  .object({
    role: z.enum(ROLES),
    first_name: shortText,
    last_name: shortText,
    organization: id.nullable(),
    discount: percent,
    ...templateChoices,
    is_active: z.boolean(),
    email_confirmed: z.boolean(),
  })
  .partial();

export const users = {
  list: {
    method: 'GET',
    path: 'users/users/',
    summary: 'Every account',
    access: STAFF,
    input: listQuery(['id', 'email', 'role', 'last_name', 'balance', 'total_files_size', 'created']).extend({
      role: z.array(z.enum(ROLES)).optional(),
      organization: id.optional(),
      is_active: z.boolean().optional(),
    }),
    output: pageOf(userSchema),
  },
  get: {
    method: 'GET',
    path: 'users/users/{id}/',
    summary: 'One account',
    access: STAFF,
    input: byId,
    output: userSchema,
  },
  create: {
    method: 'POST',
    path: 'users/users/',
    summary:
      'Create an account. With no password, which only an administrator may give, a letter lets its owner set one',
    access: STAFF,
    input: profile.extend({ email, password: password.optional() }),
    output: userSchema,
  },
  update: {
    method: 'PATCH',
    path: 'users/users/{id}/',
    summary: 'Edit or deactivate an account. Its address and password are for its owner alone to change',
    access: STAFF,
    repeatable: true,
    input: profile.extend({ id, ...wasField }),
    output: userSchema,
  },
} as const satisfies EndpointGroup;

export const organizationSchema = z.object({ id, name: z.string(), users_count: z.int(), created: moment });
export type Organization = z.output<typeof organizationSchema>;

export const organizations = {
  list: {
    method: 'GET',
    path: 'users/organizations/',
    summary: 'Every organization',
    access: STAFF,
    input: listQuery(['id', 'name', 'created']),
    output: pageOf(organizationSchema),
  },
  create: {
    method: 'POST',
    path: 'users/organizations/',
    summary: 'Create an organization',
    access: STAFF,
    input: z.object({ name }),
    output: organizationSchema,
  },
  update: {
    method: 'PATCH',
    path: 'users/organizations/{id}/',
    summary: 'Rename an organization',
    access: STAFF,
    repeatable: true,
    input: byId.extend({ name, ...wasField }),
    output: organizationSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'users/organizations/{id}/',
    summary:
      'Delete an organization. Its members stay, without one; only an administrator deletes one that has any',
    access: STAFF,
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
