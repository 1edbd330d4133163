import type { FieldProblems } from '../../../core/contract/validation.js';
import { errorCode, errorText, toFailure, VaryaError } from '../../../core/errors.js';
import {
  translate,
  type Language,
  type MessageKey,
  type MessageParams,
} from '../../../core/i18n/translate.js';

/** A refusal with its own status. An `InputError` is a 400, and any other `VaryaError` a 409. */
export class HttpError extends VaryaError {
  constructor(
    readonly status: number,
    key: MessageKey,
    params?: MessageParams,
    /** What a client needs to offer a way on. It goes into the reply beside `detail` and `code`. */
    readonly details: object = {},
  ) {
    super(key, params);
  }
}

/** Something that the server needs is away for now. Clients and jobs try again. */
export class UnavailableError extends HttpError {
  constructor(key: MessageKey, params?: MessageParams) {
    super(503, key, params);
  }
}

/** PostgreSQL's classes for a lost connection, a shutdown, a deadlock and too many clients; and a socket's own codes. */
const DATABASE_AWAY = /^(08\w{3}|57P0[123]|40P01|40001|53300|ECONNREFUSED|EPIPE|ETIMEDOUT|SQLITE_BUSY)$/;
/** Its driver gives these no code. */
const CONNECTION_LOST =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/;

/** Whether the same work may well succeed later, since the storage or the database was only away. */
export function isPassingFault(error: unknown): boolean {
  const code = errorCode(error) ?? '';
  return (
    error instanceof UnavailableError ||
    DATABASE_AWAY.test(code) ||
    code === 'ECONNRESET' ||
    CONNECTION_LOST.test(errorText(error))
  );
}

/** Also the answer for an object that exists but is someone else's: 403 would log the client out. */
export function notFound(key: MessageKey, id: string | number): HttpError {
  return new HttpError(404, key, { id });
}

export class FieldErrors extends Error {
  constructor(readonly problems: FieldProblems) {
    super(`Invalid fields: ${Object.keys(problems).join(', ')}`);
  }
}

export function fieldError(field: string, key: MessageKey, params?: MessageParams): FieldErrors {
  return new FieldErrors({ [field]: [{ key, params }] });
}

/** The status and body for any error. A 500 means that nothing foresaw it. */
export function errorReply(error: unknown, language: Language): { status: number; body: object } {
  if (error instanceof FieldErrors) {
    const fields = Object.entries(error.problems).map(([field, messages]) => [
      field,
      messages.map((message) => translate(language, message)),
    ]);
    return { status: 400, body: Object.fromEntries(fields) as object };
  }
  const reply = (status: number, key: MessageKey, params?: MessageParams, details?: object) => ({
    status,
    body: { detail: translate(language, { key, params }), code: key, ...details },
  });
  if (error instanceof HttpError) return reply(error.status, error.key, error.params, error.details);

  // Fastify's own refusals: a body that is too large, of another type, or not JSON.
  const { statusCode = 500 } = error as { statusCode?: number };
  if (statusCode === 413) return reply(413, 'server:request.tooLarge');
  // A request that broke off has no `syscall`; a database's connection that did has one.
  const isAborted = errorCode(error) === 'ECONNRESET' && !(error as { syscall?: string }).syscall;
  if (statusCode < 500 || isAborted) return reply(Math.min(statusCode, 400), 'server:request.unreadable');
  if (isPassingFault(error)) return reply(503, 'server:ready.noDatabase');

  const { kind, key, params } = toFailure(error);
  if (error instanceof VaryaError || key === 'core:file.diskFull')
    return reply(kind === 'input' ? 400 : 409, key, params);
  return reply(500, 'server:request.failed');
}

/** Why one item of many was refused. A fault that nothing foresaw is thrown on. */
export function refusalText(error: unknown, language: Language): string {
  if (error instanceof VaryaError) return translate(language, error);
  if (!(error instanceof FieldErrors)) throw error;
  return Object.values(error.problems)
    .flat()
    .map((message) => translate(language, message))
    .join(' ');
}
