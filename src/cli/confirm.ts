import { InputError, VaryaError } from '../core/errors.js';
import type { Context } from './context.js';
import { ask, canPrompt } from './prompt.js';

/** Asks a yes-or-no question, unless `--yes` has answered it. With no terminal to ask on, it is bad usage. */
export async function confirm(context: Context, question: string): Promise<boolean> {
  if (context.options.yes) return true;
  if (!canPrompt()) throw new InputError('cli:confirm.needsYes');
  return /^(y|yes|д|да)$/i.test((await ask(context.t('cli:confirm.prompt', { question }))).trim());
}

/** As `confirm`, where a no ends the command. */
export async function requireConsent(context: Context, question: string): Promise<void> {
  if (!(await confirm(context, question))) throw new VaryaError('core:error.cancelled');
}
