// A reviewer's verdicts on criteria: their words, and how they are saved beside a colleague's.
import {
  type AcmgLine,
  type CbpLine,
  type classification,
  type CnvLine,
  type Worksheet,
  type OncogenicityLine,
} from '../../../core/contract/classification.js';
import type { InputOf } from '../../../core/contract/endpoint.js';
import { EMPTY_VALUE } from '../../../core/format/values.js';
import { conflictsOf } from '../../../core/sdk/conflicts.js';
import { STRENGTHS, type CriterionState, type Strength } from '../../../core/variants/criteria.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { chooseSide } from '../../components/form-dialog.js';

export type Request = InputOf<typeof classification.decide>;
export type Line = AcmgLine | CbpLine | CnvLine | OncogenicityLine;
export type Verdict = Omit<Request['criteria'][number], 'code'>;
type Stated =
  { state: CriterionState; strength: Strength } | { score: number | null; state?: CriterionState };

export const linesOf = ({ acmg, amp, cnv, oncogenicity }: Worksheet): Line[] =>
  [cnv, acmg, amp, oncogenicity].flatMap<Line>((part) => part?.criteria ?? []);

/** A verdict as one word of a menu: a strength where it is met, else the state; or a score. */
export function wordOf(verdict: Stated): string {
  if ('score' in verdict) return String(verdict.score ?? verdict.state ?? 'not_assessed');
  return verdict.state === 'met' ? verdict.strength : verdict.state;
}

export function verdictOf(word: string): Verdict {
  const strength = STRENGTHS.find((each) => each === word);
  if (strength) return { state: 'met', strength };
  if (word.startsWith('not_')) return { state: word as CriterionState };
  return word === 'suggested' ? {} : { score: Number(word) };
}

export const inWords = (word: string): string =>
  word.includes('.')
    ? Number(word).toFixed(2)
    : /\d/.test(word)
      ? word
      : t(word.startsWith('not_') ? `acmg:state.${word}` : `acmg:strength.${word}`);

function describe(value: unknown): string {
  const verdict = value as (Stated & { comment: string }) | null;
  return verdict ? `${inWords(wordOf(verdict))}\n${verdict.comment}` : EMPTY_VALUE;
}

/** Asks about each criterion that a colleague has decided meanwhile. Undefined if the person puts that off. */
export async function saveVerdicts(request: Request): Promise<Worksheet | undefined> {
  try {
    return await api.classification.decide(request);
  } catch (error) {
    const [conflict] = conflictsOf(error);
    if (!conflict) throw error;
    const { field: code, theirs, yours } = conflict;
    const side = await chooseSide(t('web:conflict.title'), {
      label: code,
      theirs: describe(theirs),
      yours: describe(yours),
    });
    if (!side) return undefined;
    const criteria = request.criteria.filter((each) => side === 'yours' || each.code !== code);
    return saveVerdicts({ ...request, criteria, was: { ...request.was, [code]: theirs } });
  }
}
