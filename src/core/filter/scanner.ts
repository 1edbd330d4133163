import { InputError } from '../errors.js';
import type { MessageKey, MessageParams } from '../i18n/translate.js';

/** A mistake in a filter. `position` is the 1-based character at which it begins. */
export class FilterError extends InputError {
  override name = 'FilterError';

  constructor(
    readonly position: number,
    readonly problem: MessageKey,
    params: MessageParams = {},
  ) {
    super('core:filter.at', { position, problem: { key: problem, params } });
  }
}

/** Reads a filter from left to right. What counts as one token depends on the column, so there is no token list. */
export class Scanner {
  /** 0-based, past any spaces. */
  offset = 0;

  constructor(private readonly text: string) {
    this.take(/\s*/y);
  }

  get isAtEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** Consumes what a sticky pattern matches here, and the spaces after it. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text)?.[0];
    if (match === undefined) return undefined;
    this.offset += match.length;
    while (/\s/.test(this.text.charAt(this.offset))) this.offset += 1;
    return match;
  }

  takeKeyword(word: string): boolean {
    return this.take(new RegExp(`${word}(?!\\w)`, 'iy')) !== undefined;
  }

  fail(key: MessageKey, params?: MessageParams, offset = this.offset): never {
    throw new FilterError(offset + 1, key, params);
  }
}
