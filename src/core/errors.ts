import { translate, type Message, type MessageKey, type MessageParams } from './i18n/translate.js';

/** Whose fault a failure is. It decides the exit code of a command and the status of a reply. */
export type FailureKind = 'input' | 'failed' | 'unauthorised';

/** An error as plain data, for a job's outcome file and the database. */
export interface Failure extends Message {
  kind: FailureKind;
}

/** A failure that Varya can explain in either language. `message` is the English text. */
export class VaryaError extends Error implements Failure {
  override name = 'VaryaError';
  readonly kind: FailureKind = 'failed';

  constructor(
    readonly key: MessageKey,
    readonly params: MessageParams = {},
    options?: ErrorOptions,
  ) {
    super(translate('en', { key, params }), options);
  }
}

/** Something that the person gave is wrong: a file, a flag or a value. */
export class InputError extends VaryaError {
  override name = 'InputError';
  override readonly kind = 'input';
}

/** Node's and the databases' errors carry a code such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FILE_FAULTS: Record<string, Failure | undefined> = {
  ENOENT: { kind: 'input', key: 'core:file.missing' },
  ENOTDIR: { kind: 'input', key: 'core:file.missing' },
  EISDIR: { kind: 'input', key: 'core:file.isFolder' },
  EACCES: { kind: 'input', key: 'core:file.forbidden' },
  EPERM: { kind: 'input', key: 'core:file.forbidden' },
  EROFS: { kind: 'input', key: 'core:file.forbidden' },
};

export function toFailure(error: unknown): Failure {
  if (error instanceof VaryaError) return { kind: error.kind, key: error.key, params: error.params };
  const code = errorCode(error) ?? '';
  if (['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(code))
    return { kind: 'failed', key: 'core:file.diskFull' };
  const path = (error as { path?: unknown } | null | undefined)?.path;
  const fileFault = FILE_FAULTS[code];
  if (fileFault && typeof path === 'string') return { ...fileFault, params: { path } };
  return { kind: 'failed', key: 'core:error.unexpected', params: { text: errorText(error) } };
}
