import type { MutationType } from '../analysis/kinds.js';

interface BuiltInPreset {
  /** Its texts are `review:preset.<slug>.name` and `.description`. */
  slug: string;
  type_vc: MutationType;
  filter: string;
  ordering: string[];
}

/** Each limit lets known pathogenic variants through, in the form that the filter panel reads. */
const limit = (clause: string) => `(${clause} or is known_pathogenic)`;
/** It also spares the variants that are disputed in ClinVar, or common and possibly pathogenic. */
const wideLimit = (clause: string) => `(${clause} or is known_pathogenic or is frequency_exception)`;

/** By the filtering frequency, so that one carrier in a small group does not make a variant common. */
const rare = (frequency: number) =>
  ['gnomad_g_faf', 'gnomad_e_faf'].map((column) => wideLimit(`${column} < ${frequency}`)).join(' and ');

const FUNCTIONAL = wideLimit('is functional');
const PASSING = limit('filter = PASS');

const germ = (slug: string, clauses: string[], ordering = ['-rank_score']): BuiltInPreset => ({
  slug,
  ordering,
  type_vc: 'germ',
  filter: clauses.join(' and '),
});
const somat = (slug: string, clauses: string[]): BuiltInPreset => ({
  ...germ(slug, clauses, ['best_tier', '-tier_score']),
  type_vc: 'somat',
});

export const BUILT_IN_PRESETS: BuiltInPreset[] = [
  germ('rare', [rare(0.01), PASSING, FUNCTIONAL]),
  germ('pathogenic', ['is pathogenic']),
  germ('significant', ['is significant']),
  germ('loss_of_function', [limit('worst_impact >= HIGH'), rare(0.01)]),
  germ('dominant', [
    rare(0.01),
    // Truncating founder variants, such as CHEK2 c.1100del, are commoner than a dominant disease's others.
    wideLimit('(gnomad_g_faf < 0.001 and gnomad_e_faf < 0.001) or worst_impact >= HIGH'),
    PASSING,
    limit('is autosomal_dominant or is x_dominant or is sporadic or family_flags = reduced_penetrance'),
    FUNCTIONAL,
  ]),
  germ('recessive', [
    rare(0.01),
    PASSING,
    limit('is autosomal_recessive or is x_recessive or is compound_het'),
    FUNCTIONAL,
  ]),
  germ('de_novo', [rare(0.001), PASSING, limit('is sporadic')]),
  germ('secondary', ['has acmg_sf', limit('worst_impact >= HIGH'), rare(0.01)]),
  somat('actionable', ['(tier <= 2 or xMD_relevance <= 2 or is known_pathogenic)']),
  // A thin normal must not hide a driver.
  somat('somatic', [
    rare(0.001),
    limit('filter = PASS or filter = unknown_origin'),
    FUNCTIONAL,
    'flags != in_normal',
  ]),
  somat('possibly_germline', [
    rare(0.01),
    '(ab > 0.3 or flags = in_normal)',
    'somatic_status != somatic',
    limit('worst_impact >= HIGH'),
  ]),
];

export const LIKELY_SOMATIC = BUILT_IN_PRESETS.find(({ slug }) => slug === 'somatic')!.filter;
