/** ACMG/AMP 2015, pathogenic before benign and strongest first. PP5 and BP6 are retired, and give no points. */
export const ACMG_CODES = [
  'PVS1',
  'PS1',
  'PS2',
  'PS3',
  'PS4',
  'PM1',
  'PM2',
  'PM3',
  'PM4',
  'PM5',
  'PM6',
  'PP1',
  'PP2',
  'PP3',
  'PP4',
  'BA1',
  'BS1',
  'BS2',
  'BS3',
  'BS4',
  'BP1',
  'BP2',
  'BP3',
  'BP4',
  'BP5',
  'BP7',
] as const;
export type AcmgCode = (typeof ACMG_CODES)[number];

export const STRENGTHS = ['supporting', 'moderate', 'strong', 'very_strong'] as const;
export type Strength = (typeof STRENGTHS)[number];

export const CRITERION_STATES = ['met', 'not_met', 'not_assessed'] as const;
export type CriterionState = (typeof CRITERION_STATES)[number];

/** The twelve lines of somatic evidence, each with its least and greatest score. */
export const CBP_RANGES = {
  cbp1: [0, 2],
  cbp2: [0, 2],
  cbp3: [0, 2],
  cbp4: [0, 1],
  cbp5: [0, 1],
  cbp6: [0, 1],
  cbp7: [0, 1],
  cbp8: [-1, 1],
  cbp9: [0, 2],
  cbp10: [-1, 2],
  cbp11: [0, 1],
  cbp12: [0, 2],
} as const;
export type CbpCode = keyof typeof CBP_RANGES;
export const CBP_CODES = Object.keys(CBP_RANGES) as CbpCode[];
