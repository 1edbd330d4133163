import type { GeneDisease } from '../../core/contract/gene-diseases.js';
import type { Message, MessageParams } from '../../core/i18n/translate.js';
import { type CriterionState, type Strength, type AcmgCode } from '../../core/variants/criteria.js';
import type { RuleSet } from '../../core/variants/rule-set.js';
import type { Annotated } from '../annotation/annotator.js';
import type { Neighbour } from './neighbours.js';
import type { Segregation } from './segregation.js';

export interface Suggestion {
  state: CriterionState;
  /** Without it, the criterion's own. */
  strength?: Strength;
  evidence: Message;
}

export type Suggestions = Partial<Record<AcmgCode, Suggestion>>;

/** What the sample and its family add to a variant's annotation. */
export interface CaseFacts {
  isHomozygous: boolean;
  /** The project's databases call it pathogenic or likely pathogenic. */
  isClassedPathogenic?: boolean;
  /** Undefined without both parents' genotypes. `proved` means that the parents' own genotypes show them to be the parents. */
  deNovo?: 'proved' | 'assumed' | 'no';
  /** The sample's known pathogenic variants in the same gene, and which copy each is on. */
  partners: { name: string; phase: 'trans' | 'cis' | 'unknown' }[];
  segregation?: Segregation;
}

export interface Evidence {
  target: Annotated;
  /** Undefined where ClinVar is not loaded. */
  neighbours: Neighbour[] | undefined;
  /** Undefined for a variant alone, with no sample. */
  facts?: CaseFacts;
  /** The gene's own rules, if it has any. */
  rules?: Partial<RuleSet>;
  /** Undefined where no source of diseases is loaded. */
  diseases?: GeneDisease[];
  /** ClinGen's score. */
  haploinsufficiency?: number | null;
}

export const because = (reason: string, params?: MessageParams): Message => ({
  key: `acmg:evidence.${reason}`,
  params,
});

export const met = (reason: string, params?: MessageParams, strength?: Strength): Suggestion => ({
  state: 'met',
  strength,
  evidence: because(reason, params),
});
export const notMet = (reason: string, params?: MessageParams): Suggestion => ({
  state: 'not_met',
  evidence: because(reason, params),
});
export const notAssessed = (reason: string, params?: MessageParams): Suggestion => ({
  state: 'not_assessed',
  evidence: because(reason, params),
});

export const each = (codes: AcmgCode[], suggestion: Suggestion): Suggestions =>
  Object.fromEntries(codes.map((code) => [code, suggestion]));

export const STRENGTH_OF_LETTER: Record<string, Strength> = {
  V: 'very_strong',
  A: 'very_strong',
  S: 'strong',
  M: 'moderate',
  P: 'supporting',
};

/** ClinGen has lowered PM2 to supporting. */
export const usualStrength = (code: AcmgCode): Strength =>
  code === 'PM2' ? 'supporting' : STRENGTH_OF_LETTER[code[1]!]!;

/** The modes of the gene's diseases. Both are false where they are not known. */
export function modesOf({ row }: Pick<Annotated, 'row'>): { isDominant: boolean; isRecessive: boolean } {
  const modes = row.inheritance?.split('&') ?? [];
  return {
    isDominant: modes.some((mode) => /^(AD|XLD)$/.test(mode)),
    isRecessive: modes.some((mode) => /^(AR|XLR|XL)$/.test(mode)),
  };
}
