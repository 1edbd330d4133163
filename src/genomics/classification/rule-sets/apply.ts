// What a rule set says of any criterion, whatever its evidence.
import { ACMG_CODES, STRENGTHS, type AcmgCode, type Strength } from '../../../core/variants/criteria.js';
import type { Effect } from '../../consequences/effect.js';
import { withoutVersion } from '../../genes/transcript.js';
import { notAssessed, notMet, usualStrength, type Evidence, type Suggestions } from '../suggestion.js';

export const weaker = (a: Strength, b: Strength = a): Strength =>
  STRENGTHS.indexOf(a) <= STRENGTHS.indexOf(b) ? a : b;

/** The effect on the transcript by which the set counts residues and exons. On another, the same number is another place. */
export function numberedEffect({ target: { effects }, rules }: Evidence): Effect | undefined {
  const gene = effects[0]?.placed.transcript.gene;
  const wanted = rules?.transcript && withoutVersion(rules.transcript);
  return effects.find(({ placed: { transcript } }) =>
    wanted
      ? [transcript.id, transcript.twinId ?? ''].map(withoutVersion).includes(wanted)
      : transcript === gene?.transcripts[0],
  );
}

export function applyRuleSet(given: Suggestions, { rules = {} }: Evidence): Suggestions {
  const suggestions = { ...given };
  const strengthOf = (code: AcmgCode) => suggestions[code]?.strength ?? usualStrength(code);
  for (const code of ACMG_CODES) {
    const suggestion = suggestions[code];
    if (rules.not_applicable?.includes(code)) suggestions[code] = notMet('rules.notApplicable');
    else if (rules.for_a_person?.includes(code)) suggestions[code] = notAssessed('rules.forPerson');
    else if (suggestion?.state === 'met')
      suggestions[code] = { ...suggestion, strength: weaker(strengthOf(code), rules.strongest?.[code]) };
  }
  for (const [first, second] of rules.exclusive ?? []) {
    if (suggestions[first]?.state !== 'met' || suggestions[second]?.state !== 'met') continue;
    const isSecondWeaker = weaker(strengthOf(second), strengthOf(first)) === strengthOf(second);
    const [kept, dropped] = isSecondWeaker ? [first, second] : [second, first];
    suggestions[dropped] = notMet('countedAs', { code: kept });
  }
  return suggestions;
}
