// Edits that never overwrite what a colleague has saved meanwhile, and never lose what was typed.
import type { Was } from '../../core/contract/edits.js';
import { conflictsOf } from '../../core/sdk/conflicts.js';
import { describeError } from '../../core/sdk/errors.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import type { Writing } from '../dialogs.js';
import type { Environment } from '../environment.js';

type Asking = Pick<Environment, 't' | 'language' | 'ask' | 'write' | 'choose'>;

interface TextEdit {
  prompt: string;
  /** The field's name in the call's input. */
  field: string;
  /** The text as the person saw it. */
  seen: string;
  /** It has no paragraphs, and is typed in the frame's last row. */
  isOneLine?: boolean;
  /** Sends the text as `field`, with this `was`. */
  save(text: string, was: NonNullable<Was>): Promise<unknown>;
}

/** Shows both values. Esc is undefined. */
export function chooseSide(
  { t, choose }: Asking,
  label: string,
  values: { theirs: string; yours: string },
  { canJoin = false } = {},
): Promise<'yours' | 'theirs' | 'both' | undefined> {
  const sides = [
    { value: 'theirs' as const, label: t('core:edit.takeTheirs'), detail: values.theirs || EMPTY_VALUE },
    { value: 'yours' as const, label: t('core:edit.keepYours'), detail: values.yours || EMPTY_VALUE },
  ];
  const both = { value: 'both' as const, label: t('tui:editBoth') };
  // The cursor begins where a stray Enter loses nobody's text.
  return choose({ title: t('tui:conflict', { field: label }), choices: canJoin ? [both, ...sides] : sides });
}

/** The text to save after a conflict, which is the colleague's if the person takes it. Esc goes back to the typing. */
export async function settleText(
  environment: Asking,
  { prompt, isOneLine }: Pick<TextEdit, 'prompt' | 'isOneLine'>,
  theirs: string,
  yours: string,
): Promise<string | undefined> {
  const side = await chooseSide(environment, prompt, { theirs, yours }, { canJoin: true });
  if (side === 'theirs') return theirs;
  if (side === 'yours') return yours;
  const initial = side ? `${theirs}${isOneLine ? ' ' : '\n'}${yours}`.trim() : yours;
  const edited = await (isOneLine
    ? environment.ask({ prompt, initial })
    : environment.write({ title: prompt, initial, saved: side ? initial : theirs }));
  if (side && edited === undefined) return settleText(environment, { prompt, isOneLine }, theirs, yours);
  return edited;
}

/** After a failure to save, which must not cost the text. */
export function writeAgain(
  { write, language }: Asking,
  writing: Writing,
  error: unknown,
): Promise<string | undefined> {
  return write({ ...writing, problem: describeError(error, language) ?? undefined });
}

/** Asks for a text and saves it if it changed. Gives the text that now stands, or undefined if the person gave up. */
export async function editText(environment: Asking, edit: TextEdit): Promise<string | undefined> {
  let { seen } = edit;
  const { prompt } = edit;
  let text = await (edit.isOneLine
    ? environment.ask({ prompt, initial: seen })
    : environment.write({ title: prompt, initial: seen }));
  while (text !== undefined && text.trim() !== seen) {
    try {
      await edit.save(text, { [edit.field]: seen });
      break;
    } catch (error) {
      const conflict = conflictsOf(error).find(({ field }) => field === edit.field);
      if (conflict) {
        seen = typeof conflict.theirs === 'string' ? conflict.theirs : '';
        text = await settleText(environment, edit, seen, text);
      } else if (edit.isOneLine) throw error;
      else text = await writeAgain(environment, { title: prompt, initial: text, saved: seen }, error);
    }
  }
  return text?.trim();
}
