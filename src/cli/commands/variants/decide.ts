import { InputError, VaryaError } from '../../../core/errors.js';
import { escapeControls } from '../../../core/format/plain-text.js';
import { conflictsOf } from '../../../core/sdk/conflicts.js';
import { requireConsent } from '../../confirm.js';
import type { Connected } from '../../connect.js';
import { sampleOf } from '../../find.js';
import { printDone } from '../../output/table.js';
import { canPrompt } from '../../prompt.js';
import { variantOf, type OneVariant } from './find.js';

export const REWRITING = ['--append', '--replace'];

export interface Rewriting {
  append?: boolean;
  replace?: boolean;
}

interface Change {
  in_report?: boolean;
  comment?: string;
  internal_note?: string;
}

/** One that a reanalysis has lost is known only by its key. */
async function keyOf(connected: Connected, given: OneVariant, id: number): Promise<string> {
  const { included } = await connected.api.reports.review({ id, is_reading: false });
  if (included.some(({ variant_id }) => variant_id === given.variant)) return given.variant;
  return (await variantOf(connected, given)).row.id;
}

/** `--yes` does not answer this, since whoever gave it has not seen the text. */
async function requireReplacing(connected: Connected, given: Rewriting, theirs: string): Promise<void> {
  connected.say(connected.t('commands/variants:theirText', { text: escapeControls(theirs) }));
  if (given.replace) return;
  if (connected.options.yes || !canPrompt()) throw new VaryaError('commands/variants:notReplaced');
  await requireConsent(connected, connected.t('commands/variants:replaceQuestion'));
}

export async function decide(
  connected: Connected,
  given: OneVariant & Rewriting,
  change: Change,
): Promise<void> {
  if (given.append && given.replace) throw new InputError('commands/variants:appendOrReplace');
  const { api, t } = connected;
  const { id, name } = await sampleOf(connected, given);
  const variant_id = await keyOf(connected, given, id);
  const field = change.internal_note === undefined ? 'comment' : 'internal_note';
  const request = { ...change, id, variant_id };

  // Told that nothing was seen, the server answers with whatever text stands, also the caller's own.
  const was = given.append ? { [field]: '' } : undefined;
  const decision = await api.variants.decide({ ...request, was }).catch(async (error: unknown) => {
    const theirs = conflictsOf(error).find((conflict) => conflict.field === field)?.theirs;
    if (typeof theirs !== 'string') throw error;
    if (!given.append) await requireReplacing(connected, given, theirs);
    const text = given.append ? `${theirs}\n${change[field]}` : change[field];
    return api.variants.decide({ ...request, [field]: text, was: { [field]: theirs } });
  });

  const [row] = (await api.variants.list({ sample_id: id, id: variant_id })).results;
  const state = row?.withheld ? 'withheld' : decision.in_report ? 'inReport' : 'notInReport';
  const said = field === 'internal_note' ? 'noteSaved' : state;
  printDone(connected, decision, t(`commands/variants:${said}`, { variant: variant_id, sample: name }));
}
