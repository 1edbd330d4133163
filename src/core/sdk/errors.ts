import { ERROR_TEXT_LENGTH } from '../contract/limits.js';
import { TOKEN_REFUSAL } from '../contract/token-limits.js';
import { WHOLE_INPUT } from '../contract/validation.js';
import { errorText, VaryaError, type FailureKind } from '../errors.js';
import { translate, type Language, type Message } from '../i18n/translate.js';

interface ReplyFacts {
  /** The server's stable name for the fault, such as `server:sample.nameTaken`. */
  code?: string;
  /** Field → messages, in the request's language. */
  fields?: Record<string, string[]>;
  /** The rest of a refusal's body, such as an edit's `conflicts`. */
  details?: Record<string, unknown>;
}

/** The server answered with an error status. */
export class ApiError extends VaryaError {
  override name = 'ApiError';
  override readonly kind: FailureKind;
  readonly code: string | undefined;
  readonly fields: Record<string, string[]>;
  readonly details: Record<string, unknown>;

  constructor(
    readonly status: number,
    message: Message,
    { code, fields = {}, details = {} }: ReplyFacts = {},
  ) {
    super(message.key, message.params);
    this.code = code;
    this.fields = fields;
    this.details = details;
    if (status === 401 || status === 403) this.kind = 'unauthorised';
    else this.kind = [400, 404, 413, 415].includes(status) ? 'input' : 'failed';
  }
}

export class NotAuthorisedError extends ApiError {
  override name = 'NotAuthorisedError';
}

export class NotFoundError extends ApiError {
  override name = 'NotFoundError';
}

export class ServerError extends ApiError {
  override name = 'ServerError';
}

/** No reply came, or it broke off. */
export class NetworkError extends VaryaError {
  override name = 'NetworkError';
}

export class TimeoutError extends NetworkError {
  override name = 'TimeoutError';
}

/** The caller gave up on the request. Nobody needs to be told. */
export class CancelledError extends VaryaError {
  override name = 'CancelledError';

  constructor() {
    super('core:error.cancelled');
  }
}

export function shorten(text: string): string {
  const letters = [...text.slice(0, 2 * ERROR_TEXT_LENGTH + 2)];
  return letters.length > ERROR_TEXT_LENGTH ? `${letters.slice(0, ERROR_TEXT_LENGTH - 1).join('')}…` : text;
}

const verbatim = (text: string): Message => ({ key: 'core:error.verbatim', params: { text } });

function readBody(body: string, isJson: boolean): ReplyFacts & { message: Message } {
  const unreadable: Message = { key: 'core:error.unreadableReply' };
  let parsed: unknown;
  try {
    parsed = JSON.parse(body);
  } catch {
    return { message: isJson || !body.trim() ? unreadable : verbatim(shorten(body.trim())) };
  }
  if (typeof parsed !== 'object' || parsed === null) return { message: verbatim(shorten(String(parsed))) };

  const { detail, code, ...rest } = parsed as Record<string, unknown>;
  if (typeof detail === 'string')
    return { message: verbatim(detail), code: typeof code === 'string' ? code : undefined, details: rest };
  const fields = Object.entries(rest).map(([field, texts]): [string, string[]] => [
    field,
    [texts].flat().map(String),
  ]);
  const lines = fields.map(
    ([field, texts]) => `${field === WHOLE_INPUT ? '' : `${field}: `}${texts.join(' ')}`,
  );
  return {
    message: lines.length > 0 ? verbatim(lines.join('\n')) : unreadable,
    fields: Object.fromEntries(fields),
  };
}

/** The typed error for a reply, worded as the error catalogue says. */
export function errorFromReply(
  reply: { status: number; body: string; isJson: boolean },
  { isAuthAttempt, notFound }: { isAuthAttempt?: boolean; notFound?: Message } = {},
): ApiError {
  const { status } = reply;
  if (status >= 500) return new ServerError(status, { key: 'core:error.server', params: { status } });
  const { message, ...facts } = readBody(reply.body, reply.isJson);
  if (status === 401 || status === 403) {
    return new NotAuthorisedError(
      status,
      isAuthAttempt || facts.code === TOKEN_REFUSAL ? message : { key: 'core:error.notAuthorised' },
      facts,
    );
  }
  if (status === 404) return new NotFoundError(status, notFound ?? message, facts);
  return new ApiError(status, message, facts);
}

/** What to tell a person about any error; null when there is nothing to tell. */
export function describeError(error: unknown, language: Language): string | null {
  if (error instanceof CancelledError) return null;
  if (error instanceof VaryaError) return translate(language, error);
  return translate(language, { key: 'core:error.unexpected', params: { text: shorten(errorText(error)) } });
}
