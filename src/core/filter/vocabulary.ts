// The values that a column can hold, and the ways in which people write them.
import terms from '../../../locales/en/terms.json' with { type: 'json' };
import { SOURCE_KINDS } from '../analysis/reference.js';
import { KINDS_OF_FINDING } from '../findings/registry.js';
import { hasText, LANGUAGES, translate, type MessageKey } from '../i18n/translate.js';
import { PATHOGEN_CLASSES, type PathogenClass } from '../variants/classes.js';
import { IMPACTS, ZYGOSITIES } from '../variants/columns.js';
import { FAMILY_FLAGS, GENOTYPES, INHERITANCE_MODELS } from '../variants/inheritance.js';
import { ONCOGENICITIES } from '../variants/oncogenicity.js';
import { ANNOTATION_WARNINGS } from '../variants/variant.js';

export interface Vocabulary {
  codes: readonly string[];
  /** The text by which tables show a code. A person may type that, in either language. */
  textOf?(code: string): MessageKey;
  /** Other spellings, parted by spaces → the codes that each stands for. */
  synonyms?: Record<string, readonly string[]>;
}

/** How a filter writes the classes, whose wire values are misspelt. */
export const CLASS_WORDS: Record<PathogenClass, string> = {
  NOCLASS: 'unclassified',
  CLASS1_BENIGN: 'benign',
  CLASS2_LIKELYBENING: 'likely_benign',
  CLASS3_VUS: 'vus',
  CLASS4_LIKELYPATHOGINIC: 'likely_pathogenic',
  CLASS5_PATHOGENIC: 'pathogenic',
};

/** ClinVar renamed it in 2024. Either finds both. */
export const CONFLICTING = [
  'Conflicting_classifications_of_pathogenicity',
  'Conflicting_interpretations_of_pathogenicity',
] as const;

const CLINVAR: Vocabulary = {
  codes: [
    ...['Pathogenic', 'Likely_pathogenic', 'Uncertain_significance', 'Likely_benign', 'Benign'],
    ...CONFLICTING,
    ...[
      'low_penetrance',
      'risk_factor',
      'Established_risk_allele',
      'Likely_risk_allele',
      'Uncertain_risk_allele',
    ],
    ...[
      'drug_response',
      'confers_sensitivity',
      'association',
      'association_not_found',
      'protective',
      'Affects',
    ],
    ...['VUS-high', 'VUS-mid', 'VUS-low', 'other', 'not_provided', 'conflicting_data_from_submitters'],
    ...['no_classification_for_the_single_variant', 'no_classifications_from_unflagged_records'],
  ],
  textOf: (code) => `terms:clinvar.${code.toLowerCase()}`,
  synonyms: {
    'P path': ['Pathogenic'],
    LP: ['Likely_pathogenic'],
    'P/LP LP/P': ['Pathogenic', 'Likely_pathogenic'],
    'VUS VOUS uncertain': ['Uncertain_significance', 'VUS-high', 'VUS-mid', 'VUS-low'],
    LB: ['Likely_benign'],
    B: ['Benign'],
    'B/LB LB/B': ['Benign', 'Likely_benign'],
    'conflicting conflict conflicting_classifications conflicting_interpretations': [CONFLICTING[0]],
  },
};

const CONSEQUENCE_CODES = Object.keys(terms.consequence).map((code) =>
  code.replace(/_utr_|^nmd_/, (letters) => letters.toUpperCase()),
);
const SPLICE_SITES = ['splice_donor_variant', 'splice_acceptor_variant'];
export const SPLICE_TERMS = CONSEQUENCE_CODES.filter((code) => code.startsWith('splice_'));

const CONSEQUENCES: Vocabulary = {
  codes: CONSEQUENCE_CODES,
  textOf: (code) => `terms:consequence.${code.toLowerCase()}`,
  synonyms: {
    ...Object.fromEntries(CONSEQUENCE_CODES.map((code) => [code.replace(/_variant$/, ''), [code]])),
    'nonsense stopgain': ['stop_gained'],
    'stoploss nonstop': ['stop_lost'],
    startloss: ['start_lost'],
    fs: ['frameshift_variant'],
    nonsynonymous: ['missense_variant'],
    silent: ['synonymous_variant'],
    'inframe inframe_indel nonframeshift': ['inframe_insertion', 'inframe_deletion'],
    'splice splicing': SPLICE_TERMS,
    splice_site: SPLICE_SITES,
    'lof plof loss_of_function truncating': [
      ...['transcript_ablation', 'stop_gained', 'frameshift_variant', 'start_lost'],
      ...SPLICE_SITES,
    ],
    utr: ['5_prime_UTR_variant', '3_prime_UTR_variant'],
    'utr5 5utr': ['5_prime_UTR_variant'],
    'utr3 3utr': ['3_prime_UTR_variant'],
    intronic: ['intron_variant'],
    upstream: ['upstream_gene_variant'],
    downstream: ['downstream_gene_variant'],
  },
};

const ZYGOSITY_SYNONYMS = {
  'heterozygous heterozygote hetero гетерозигота': ['het'],
  'homozygous homozygote homo гомозигота': ['hom'],
  'hemizygous hemizygote гемизигота': ['hemi'],
};

const PARENT: Vocabulary = {
  codes: GENOTYPES,
  textOf: (code) => `review:genotype.${code}`,
  synonyms: { ...ZYGOSITY_SYNONYMS, 'reference hom_ref wt wild_type': ['ref'] },
};

const MODELS: Vocabulary = {
  codes: INHERITANCE_MODELS,
  textOf: (code) => `review:model.${code}`,
  synonyms: {
    dominant: ['autosomal_dominant', 'x_dominant'],
    recessive: ['autosomal_recessive', 'x_recessive'],
    'x_linked XL': ['x_dominant', 'x_recessive'],
    AD: ['autosomal_dominant'],
    AR: ['autosomal_recessive'],
    'XLD x_linked_dominant': ['x_dominant'],
    'XLR x_linked_recessive': ['x_recessive'],
    de_novo: ['sporadic'],
  },
};

const termText =
  (group: string) =>
  (code: string): MessageKey =>
    `terms:${group}.${code.toLowerCase()}`;

const IMPACT: Vocabulary = { codes: IMPACTS, textOf: termText('impact') };

const VOCABULARIES: Record<string, Vocabulary> = {
  func: CONSEQUENCES,
  combined_func: CONSEQUENCES,
  impact: IMPACT,
  worst_impact: IMPACT,
  local: {
    textOf: termText('local'),
    codes: [
      ...['splice_site', 'exon', 'utr5', 'utr3', 'noncoding_exon'],
      ...['intron', 'upstream', 'downstream', 'intergenic'],
    ],
    synonyms: {
      'exonic coding cds': ['exon'],
      intronic: ['intron'],
      'splice splicing': ['splice_site'],
      utr: ['utr5', 'utr3'],
      '5utr': ['utr5'],
      '3utr': ['utr3'],
    },
  },
  hz: {
    codes: ZYGOSITIES,
    textOf: (code) => `core:zygosity.${code}`,
    synonyms: { ...ZYGOSITY_SYNONYMS, heteroplasmy: ['heteroplasmic'], homoplasmy: ['homoplasmic'] },
  },
  clinvar_CLNSIG: CLINVAR,
  panel_class: {
    textOf: CLINVAR.textOf,
    codes: ['Pathogenic', 'Likely_pathogenic', 'Uncertain_significance', 'Likely_benign', 'Benign'],
    synonyms: { vus: ['Uncertain_significance'] },
  },
  inheritance: {
    codes: ['AD', 'AR', 'XLD', 'XLR', 'XL', 'YL', 'MT'],
    textOf: termText('inheritance'),
    synonyms: {
      dominant: ['AD', 'XLD', 'XL'],
      recessive: ['AR', 'XLR', 'XL'],
      autosomal_dominant: ['AD'],
      autosomal_recessive: ['AR'],
      'x_dominant x_linked_dominant': ['XLD'],
      'x_recessive x_linked_recessive': ['XLR'],
      x_linked: ['XLD', 'XLR', 'XL'],
      y_linked: ['YL'],
      mitochondrial: ['MT'],
    },
  },
  hgmd_effect: { codes: ['DM', 'DM?', 'DP', 'DFP', 'FP', 'FTV', 'CNV', 'R'] },
  sift_pred: {
    codes: ['D', 'T'],
    textOf: termText('sift'),
    synonyms: { 'damaging deleterious': ['D'], tolerated: ['T'] },
  },
  polyphen_pred: {
    codes: ['D', 'P', 'B'],
    textOf: termText('polyphen'),
    synonyms: { probably_damaging: ['D'], possibly_damaging: ['P'], damaging: ['D', 'P'], benign: ['B'] },
  },
  civic_level: { codes: ['A', 'B', 'C', 'D', 'E'] },
  oncogenicity: { codes: ONCOGENICITIES, textOf: (code) => `acmg:oncogenicity.class.${code}` },
  warnings: { codes: ANNOTATION_WARNINGS },
  not_loaded: { codes: SOURCE_KINDS },
  xMD: {
    codes: PATHOGEN_CLASSES,
    textOf: (code) => `mutations:class.${code}`,
    synonyms: {
      'unclassified not_classified': ['NOCLASS'],
      'benign B 1 class1': ['CLASS1_BENIGN'],
      'likely_benign LB 2 class2 class2_likely_benign': ['CLASS2_LIKELYBENING'],
      'vus uncertain uncertain_significance 3 class3': ['CLASS3_VUS'],
      'likely_pathogenic LP 4 class4 class4_likely_pathogenic': ['CLASS4_LIKELYPATHOGINIC'],
      'pathogenic P 5 class5': ['CLASS5_PATHOGENIC'],
    },
  },
  father: PARENT,
  mother: PARENT,
  models: MODELS,
  possible_models: MODELS,
  kind: { codes: KINDS_OF_FINDING.map(({ name }) => name), textOf: (code) => `review:kind.${code}` },
  family_flags: { codes: FAMILY_FLAGS, textOf: (code) => `review:familyFlag.${code}` },
  compound_het: {
    codes: ['in_trans', 'phase_unknown'],
    textOf: (code) => `review:phase.${code}`,
    synonyms: { trans: ['in_trans'], unknown: ['phase_unknown'] },
  },
};

export const vocabularyOf = (key: string): Vocabulary | undefined =>
  Object.hasOwn(VOCABULARIES, key) ? VOCABULARIES[key] : undefined;

/** A column's values as a person is offered them. */
export function choicesOf(key: string): readonly string[] {
  return key === 'xMD' ? Object.values(CLASS_WORDS) : (vocabularyOf(key)?.codes ?? []);
}

/** `Likely pathogenic`, `likely_pathogenic` and `likely-pathogenic` are one spelling. `DM?` is not `DM`. */
const fold = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('ё', 'е')
    .replace(/[^\p{L}\p{N}?]/gu, '');

/** The codes that a person's spelling stands for; none if it is no value of the column. */
export function codesFor({ codes, synonyms = {}, textOf }: Vocabulary, spelling: string): readonly string[] {
  const typed = fold(spelling);
  const exact = codes.find((code) => fold(code) === typed);
  if (exact) return [exact];
  for (const [spellings, meant] of Object.entries(synonyms))
    if (spellings.split(' ').some((each) => fold(each) === typed)) return meant;
  const isShownSo = (key: MessageKey) =>
    LANGUAGES.some((language) => hasText(language, key) && fold(translate(language, { key })) === typed);
  return textOf ? codes.filter((code) => isShownSo(textOf(code))) : [];
}
