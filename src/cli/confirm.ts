import { createInterface } from 'node:readline/promises';
import { InputError } from '../core/errors.js';
import type { Context } from './context.js';

/** Asks a yes-or-no question, unless `--yes` has answered it. With no terminal to ask on, it is bad usage. */
export async function confirm(context: Context, question: string): Promise<boolean> {
  if (context.options.yes) return true;
  if (!process.stdin.isTTY) throw new InputError('cli:confirm.needsYes');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    const answer = await terminal.question(`${context.t('cli:confirm.prompt', { question })} `, {
      signal: context.signal,
    });
    return /^(y|yes|д|да)$/i.test(answer.trim());
  } finally {
    terminal.close();
  }
}
