import type { FieldProblems } from '../../core/contract/validation.js';
import { errorCode, errorText, VaryaError } from '../../core/errors.js';
import { translate, type Language, type MessageKey, type MessageParams } from '../../core/i18n/translate.js';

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

/** Why one item of many was refused. A fault that nothing foresaw is thrown on. */
export function refusalText(error: unknown, language: Language): string {
  if (error instanceof VaryaError) return translate(language, error);
  if (!(error instanceof FieldErrors)) throw error;
  return Object.values(error.problems)
    .flat()
    .map((message) => translate(language, message))
    .join(' ');
}
