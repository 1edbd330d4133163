import type { Command } from 'commander';
import type { Language, Translate } from '../core/i18n/translate.js';

/** The flags that every command takes. */
export interface GlobalOptions {
  json?: boolean;
  server?: string;
  home?: string;
  yes?: boolean;
  /** Of the commands that print a table. */
  columns?: string[];
}

/** What a command needs of the world. The flags in it are known once its action runs. */
export interface Context {
  readonly language: Language;
  readonly t: Translate;
  readonly options: GlobalOptions;
  readonly home: string;
  /** Aborted by Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  /** A line of data, on stdout. */
  print(line: string): void;
  /** A line of progress or advice, on stderr. */
  say(line: string): void;
  /** For a command that ends without an error and still has not fully succeeded. */
  setExitCode(code: number): void;
}

/** Each file under `commands` exports one as `define`: it declares the arguments and the action. */
export type DefineCommand = (command: Command, context: Context) => void;
