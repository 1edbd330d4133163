// The log is read by people who may see no patient data, and is shipped to other systems.
import type { FastifyServerOptions } from 'fastify';
import { errorCode, VaryaError } from '../../../core/errors.js';
import type { Config } from '../config.js';

interface LoggedError {
  type: string;
  message: string;
  stack: string;
  [fact: string]: unknown;
}

/** Libraries put the offending value in quotes, or an address in a sentence. Nothing from there on is kept. */
const withoutValues = (text: string) => (text.split('\n')[0] ?? '').replace(/(["'`]|\S+@|\w+:\/\/).*/, '…');

/** What failed and where. An error's own fields, such as PostgreSQL's `detail`, hold the row that it is about. */
export function loggedError(error: unknown): LoggedError {
  if (!(error instanceof Error)) return { type: typeof error, message: '', stack: '' };
  const frames = (error.stack ?? '')
    .replace(error.message, '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  const isOfStorage = error instanceof VaryaError && /^server:storage\./.test(error.key);
  return {
    type: error.name,
    code: errorCode(error),
    constraint: (error as { constraint?: string }).constraint,
    message: isOfStorage
      ? error.message
      : error instanceof VaryaError
        ? error.key
        : withoutValues(error.message),
    stack: frames.map((line) => line.trim()).join('\n'),
  };
}

/** A line of JSON for each event, on stderr or in a file. */
export function loggerOptions(config: Config, file: string | undefined): FastifyServerOptions['logger'] {
  return {
    ...(file ? { file } : { stream: process.stderr }),
    level: config.VARYA_LOG_LEVEL,
    serializers: { err: loggedError, req: ({ method }) => ({ method }) },
  };
}
