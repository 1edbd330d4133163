import { errorCode, toFailure, VaryaError } from '../../../core/errors.js';
import {
  translate,
  type Language,
  type MessageKey,
  type MessageParams,
} from '../../../core/i18n/translate.js';
import { FieldErrors, HttpError, isPassingFault } from '../errors.js';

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
