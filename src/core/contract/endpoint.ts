import type { z } from 'zod';
import type { MessageKey } from '../i18n/translate.js';

export const ROLES = ['user', 'expert', 'support', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const EVERYONE = ROLES;
export const STAFF = ['admin', 'support'] as const;
export const EXPERTS = ['admin', 'expert'] as const;
export const ADMINS = ['admin'] as const;

/**
 * Who may call: the listed roles; anyone (`public`); whoever holds a URL that the server signed (`signed`); or the
 * operating-system user who owns the server's home (`homeOwner`).
 */
export type Access = readonly Role[] | 'public' | 'signed' | 'homeOwner';

/** One call of the API. Validation, the SDK, the OpenAPI document and the permission tests all derive from it. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';
  /** Under `/api/`. A name in braces is a field of `input`. */
  path: string;
  summary: string;
  access: Access;
  /** The path's fields, with the JSON body's or, where there is none, the query's. */
  input: z.ZodObject;
  /** `file` is a stream of bytes. */
  output: z.ZodType | 'file';
  /** The body is the bytes of a file. */
  sendsFile?: true;
  /** Repeating it changes nothing, so it may be retried. Every GET is. */
  repeatable?: true;
  /** A 401 or 403 answers the attempt; it does not mean that the session has ended. */
  isAuthAttempt?: true;
  /** It is left out of the audit trail: a POST that only asks, or a step of an upload. */
  isUnaudited?: true;
  /** Its action in the audit trail, where the method does not tell. */
  auditAs?: 'exported' | 'opened';
  /** What a 404 means. The text may name fields of `input`. */
  notFound?: MessageKey;
}

export type EndpointGroup = Record<string, Endpoint>;

export type InputOf<E extends Endpoint> = z.input<E['input']>;
export type ParsedInputOf<E extends Endpoint> = z.output<E['input']>;

export const API_PREFIX = '/api/';

export function pathFields({ path }: Endpoint): string[] {
  return [...path.matchAll(/{(\w+)}/g)].map(([, name = '']) => name);
}

export function hasJsonBody({ method, sendsFile }: Endpoint): boolean {
  return !sendsFile && method !== 'GET' && method !== 'DELETE';
}
