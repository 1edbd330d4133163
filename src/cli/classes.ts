import { PATHOGEN_CLASSES, RELEVANCE_NUMERALS, type PathogenClass } from '../core/variants/classes.js';
import { oneOf } from './verb.js';

/** In the order of PATHOGEN_CLASSES, whose own names are long and partly misspelt. */
const CLASS_NAMES = ['none', 'benign', 'likely-benign', 'vus', 'likely-pathogenic', 'pathogenic'];

export const CLASS_FLAGS = [
  oneOf('--class <class>', CLASS_NAMES),
  oneOf('--tier <tier>', RELEVANCE_NUMERALS),
  '--conclusion <text>',
  '--reason <text>',
];

export interface ClassFlags {
  class?: string;
  tier?: (typeof RELEVANCE_NUMERALS)[number];
  conclusion?: string;
  reason?: string;
}

export function classesOf(flags: ClassFlags): {
  pathogen_class?: PathogenClass;
  clinical_relevance?: number;
} {
  return {
    pathogen_class: PATHOGEN_CLASSES[CLASS_NAMES.indexOf(flags.class ?? '')],
    clinical_relevance: flags.tier && RELEVANCE_NUMERALS.indexOf(flags.tier) + 1,
  };
}
