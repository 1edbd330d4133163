// An answer about a known variant, in words.
import type { VariantAnswer } from '../contract/cascade.js';
import type { Language } from '../i18n/languages.js';
import { type Message, translate } from '../i18n/translate.js';
import { formatFraction } from './values.js';

/** As it was asked, with the variant that it was taken to mean where that reads otherwise. */
export function answerSubject({ asked, key, name }: VariantAnswer): string {
  const bare = (text: string) => text.replace(/[\s:]/g, '').toUpperCase();
  return name === null || bare(name) === bare(asked)
    ? (name ?? asked)
    : asked === key
      ? name
      : `${asked} (${name})`;
}

function stateMessage({ state, zygosity }: VariantAnswer): Message {
  return state === 'present' && zygosity
    ? { key: 'family:state.presentAs', params: { zygosity: { key: `family:zygosity.${zygosity}` } } }
    : { key: `family:state.${state}` };
}

/** With no language, it leaves out what needs one: the limit of detection, and why a name was not understood. */
export function groundMessage(answer: VariantAnswer, language?: Language): Message {
  const { ground, call, allele_depth, read_depth, limit, problem } = answer;
  const sentences: Message[] = [{ key: `family:ground.${ground}`, params: { call: call?.name ?? '' } }];
  if (allele_depth !== null && read_depth)
    sentences.push({ key: 'family:reads', params: { reads: allele_depth, depth: read_depth } });
  if (language && limit !== null)
    sentences.push({ key: 'family:limit', params: { limit: formatFraction(limit, language) } });
  if (language && problem)
    sentences.push({ key: 'core:error.verbatim', params: { text: problem[language] } });
  return sentences.reduce((first, second) => ({ key: 'family:sentences', params: { first, second } }));
}

export interface WordedAnswer {
  variant: string;
  /** `present, heterozygous` */
  state: string;
  /** Whole sentences. */
  ground: string;
  /** The three together. */
  line: string;
}

export function wordAnswer(answer: VariantAnswer, language: Language): WordedAnswer {
  const variant = answerSubject(answer);
  const state = translate(language, stateMessage(answer));
  const ground = translate(language, groundMessage(answer, language));
  return { variant, state, ground, line: `${variant}: ${state}. ${ground}` };
}
