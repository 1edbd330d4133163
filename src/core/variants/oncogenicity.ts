import type { Strength } from './criteria.js';

/** ClinGen/CGC/VICC 2022 (Horak et al.), each with its usual strength. Those that begin with SB are benign. */
export const ONCOGENICITY_STRENGTHS = {
  OVS1: 'very_strong',
  OS1: 'strong',
  OS2: 'strong',
  OS3: 'strong',
  OM1: 'moderate',
  OM2: 'moderate',
  OM3: 'moderate',
  OM4: 'moderate',
  OP1: 'supporting',
  OP2: 'supporting',
  OP3: 'supporting',
  OP4: 'supporting',
  SBVS1: 'very_strong',
  SBS1: 'strong',
  SBS2: 'strong',
  SBP1: 'supporting',
  SBP2: 'supporting',
} as const satisfies Record<string, Strength>;
export type OncogenicityCode = keyof typeof ONCOGENICITY_STRENGTHS;
export const ONCOGENICITY_CODES = Object.keys(ONCOGENICITY_STRENGTHS) as OncogenicityCode[];

export const isOncogenicityCode = (code: string): code is OncogenicityCode =>
  Object.hasOwn(ONCOGENICITY_STRENGTHS, code);

/** From least to most. */
export const ONCOGENICITIES = [
  'benign',
  'likely_benign',
  'uncertain',
  'likely_oncogenic',
  'oncogenic',
] as const;
export type Oncogenicity = (typeof ONCOGENICITIES)[number];
