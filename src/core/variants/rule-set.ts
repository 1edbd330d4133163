// A gene's own ACMG rules, as an expert panel or a laboratory states them. What a set leaves out follows the general rules.
import { z } from 'zod';
import { ACMG_CODES, STRENGTHS } from './criteria.js';

/** Of `175, 245-249`: 1-based, with both ends included. */
export const rangesOf = (text: string): [first: number, last: number][] =>
  text.split(',').map((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return [first, last];
  });

export const overlapsRanges = (text: string | undefined, first: number, last = first): boolean =>
  text !== undefined && rangesOf(text).some(([from, to]) => from <= last && first <= to);

const RANGES = /^ *\d+( *- *\d+)? *(, *\d+( *- *\d+)? *)*$/;
const ranges = z
  .string()
  .max(5000)
  .refine(
    (text) => RANGES.test(text) && rangesOf(text).every(([from, to]) => from >= 1 && from <= to),
    'rules:bad.ranges',
  );
const label = z.string().trim().min(1).max(200);
const share = z.number().min(0).max(1);
const code = z.enum(ACMG_CODES);
const strength = z.enum(STRENGTHS);
const residue = z.int().min(1);
const steps = z.partialRecord(strength, share);

const rises = (values: (number | undefined)[]) =>
  values
    .filter((value) => value !== undefined)
    .every((value, at, given) => at === 0 || given[at - 1]! < value);
const byStrength = (limits: z.output<typeof steps> = {}) => STRENGTHS.map((each) => limits[each]);

export const ruleSetSchema = z.strictObject({
  /** The expert panel or the laboratory. */
  panel: label,
  version: label,
  /** Symbols. `chrM` stands for the whole mitochondrial genome. */
  genes: z
    .array(
      z
        .string()
        .trim()
        .regex(/^[\w.@-]{1,40}$/, 'rules:bad.gene'),
    )
    .min(1)
    .max(2000),
  /** The disease that the rules were written for. */
  disease: label.optional(),
  /** Where they are published. */
  source: label.optional(),
  /** The transcript that numbers residues and exons, where it is not the gene's main one. */
  transcript: label.optional(),
  /** PM2 holds up to its limit, and the others from theirs. A PM2 of 0 asks for absence. */
  frequency: z
    .strictObject({
      PM2: share,
      BS1_supporting: share.positive(),
      BS1: share.positive(),
      BA1: share.positive(),
    })
    .partial()
    .refine(
      ({ PM2, BS1_supporting, BS1, BA1 }) => rises([BS1_supporting, BS1, BA1]) && rises([PM2, BS1, BA1]),
      'rules:bad.frequencies',
    )
    .optional(),
  /** PP3 holds from each score, and BP4 up to each. */
  revel: z
    .strictObject({ PP3: steps, BP4: steps })
    .refine(({ PP3, BP4 }) => rises([...byStrength(BP4).reverse(), ...byStrength(PP3)]), 'rules:bad.scores')
    .optional(),
  spliceai: z
    .strictObject({ PP3: share, BP4: share })
    .refine(({ PP3, BP4 }) => BP4 <= PP3, 'rules:bad.scores')
    .optional(),
  /** Whether losing the gene causes the disease. */
  loss_of_function: z.boolean().optional(),
  PVS1: z
    .strictObject({
      /** A truncation up to this residue is very strong even if it escapes decay. */
      very_strong_to: residue,
      /** The same, by where the new stop lies. */
      very_strong_stop_to: residue,
      /** Residues whose loss is strong however few they are. */
      critical: ranges,
      /** For an exon with such residues that is skipped in frame. */
      critical_exon: strength,
      start_loss: z.enum([...STRENGTHS, 'none']),
      /** The most that a splice site gets. */
      splice_site: strength,
    })
    .partial()
    .optional(),
  /** PM1 for a missense variant. The first that fits counts. */
  hotspots: z
    .array(
      z
        .strictObject({
          strength,
          residues: ranges.optional(),
          exons: ranges.optional(),
          /** Tumours with the very same change at cancerhotspots.org, at the least. */
          tumours: z.int().min(1).optional(),
        })
        .refine(
          ({ residues, exons, tumours }) => (residues ?? exons ?? tumours) !== undefined,
          'rules:bad.hotspot',
        ),
    )
    .max(50)
    .optional(),
  /** The residues that matter. Outside them missense predictors do not count, and BP1 may. */
  domains: ranges.optional(),
  PM2: strength.optional(),
  /** Two different pathogenic changes of the residue make PM5 strong. */
  PM5_strong: z.boolean().optional(),
  /** A truncation in these residues that has PVS1 in full gets PM5 as supporting. */
  PM5_truncating: ranges.optional(),
  /** Every missense variant has it. */
  PP2: z.literal(true).optional(),
  /** Every missense variant outside `domains` has it. Above supporting, silent and in-frame ones do too, and in full only where SpliceAI rules out splicing. */
  BP1: strength.optional(),
  /** The most that a criterion is suggested at. */
  strongest: z.partialRecord(code, strength).optional(),
  /** Of each pair only the stronger is suggested, or the first of two equals. */
  exclusive: z
    .array(z.tuple([code, code]))
    .max(50)
    .optional(),
  not_applicable: z.array(code).optional(),
  not_for_missense: z.array(code).optional(),
  /** They apply, by evidence that Varya does not have. */
  for_a_person: z.array(code).optional(),
  /** 2 where one supporting criterion does not make a variant likely benign, as in the rules of 2015. */
  least_benign_points: z.int().min(1).max(4).optional(),
});
export type RuleSet = z.output<typeof ruleSetSchema>;

export const ruleSetName = ({ panel, version }: Pick<RuleSet, 'panel' | 'version'>): string =>
  `${panel} ${version}`;

/** Of a gene with no set of its own. */
export const GENERAL_RULES_NAME = 'ACMG/AMP 2015 + ClinGen SVI';
