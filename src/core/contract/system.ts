import { z } from 'zod';
import { nothing } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

export const system = {
  health: {
    method: 'GET',
    path: 'health/',
    summary: 'Whether the server is up',
    access: 'public',
    input: nothing,
    output: z.object({ status: z.literal('ok'), version: z.string() }),
  },
  openapi: {
    method: 'GET',
    path: 'openapi.json',
    summary: 'This document',
    access: 'public',
    input: nothing,
    output: z.record(z.string(), z.unknown()),
  },
} as const satisfies EndpointGroup;

export const setups = {
  progress: {
    method: 'GET',
    path: 'setups/progress/',
    summary: "How many of the caller's tasks have not ended",
    access: EVERYONE,
    input: nothing,
    output: z.object({ task_in_progress: z.int() }),
  },
} as const satisfies EndpointGroup;

/** For commands on the server's own machine. */
export const local = {
  hold: {
    method: 'GET',
    path: 'local/hold/',
    summary: 'Keep a server that was started on demand running for as long as this reply stays open',
    access: 'homeOwner',
    input: z.object({ client: z.uuid() }),
    output: 'file',
  },
  release: {
    method: 'POST',
    path: 'local/release/',
    summary: 'End a hold, and learn whether the server now stops',
    access: 'homeOwner',
    input: z.object({ client: z.uuid() }),
    output: z.object({ stopping: z.boolean() }),
  },
  adminPassword: {
    method: 'POST',
    path: 'local/admin-password/',
    summary: 'Give the first administrator a password if they have none, or a new one',
    access: 'homeOwner',
    input: z.object({ renew: z.boolean().default(false) }),
    output: z.object({ email: z.string(), password: z.string().nullable() }),
  },
} as const satisfies EndpointGroup;
