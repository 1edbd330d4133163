/** From least to most severe. Two are misspelt as the specification has them; `mutations:class.<name>` is not. */
export const PATHOGEN_CLASSES = [
  'NOCLASS',
  'CLASS1_BENIGN',
  'CLASS2_LIKELYBENING',
  'CLASS3_VUS',
  'CLASS4_LIKELYPATHOGINIC',
  'CLASS5_PATHOGENIC',
] as const;
export type PathogenClass = (typeof PATHOGEN_CLASSES)[number];

/** The names of the clinical relevance classes 1 to 4, of which 1 is the strongest. */
export const RELEVANCE_NUMERALS = ['I', 'II', 'III', 'IV'] as const;

/** The two ways in which a variant is classed. */
export const CLASS_SCALES = ['pathogen_class', 'clinical_relevance'] as const;
export type ClassScale = (typeof CLASS_SCALES)[number];
