import { z } from 'zod';
import { RESCUES } from '../filter/criteria.js';
import { FILTER_LIMITS } from '../filter/tree.js';
import { COLUMNS, type Column } from '../variants/columns.js';
import type { VariantRow } from '../variants/variant.js';
import { byId, id, longText, name, pageQuery } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { geneListUseSchema } from './gene-lists.js';
import { ONE_SAMPLE } from './samples.js';

const VALUE_SCHEMAS = {
  text: z.string(),
  terms: z.string(),
  integer: z.int(),
  decimal: z.number(),
  flag: z.boolean(),
};
const details = z.array(z.record(z.string(), z.unknown()));

/** Loose, since a site can configure columns of its own. */
export const variantRowSchema = z.looseObject({
  id: z.string(),
  ...Object.fromEntries(
    Object.entries<Column>(COLUMNS).map(([key, { type }]) => [key, VALUE_SCHEMAS[type].nullable()]),
  ),
  transcripts: details.optional(),
  evidence: details.optional(),
  kept_as: z.enum(RESCUES).nullable().optional(),
}) as unknown as z.ZodType<VariantRow>;

/** A variant's `id` is its key, so a link or a decision outlives a reanalysis. */
export const variantId = z.string().min(1).max(100_000);

export const variantSelection = z.object({
  sample_id: id,
  filter: z.string().max(FILTER_LIMITS.characters).optional(),
  /** Columns, each with a leading `-` for descending. Ties, and the default, go by place in the genome. */
  ordering: z.array(name).max(5).optional(),
});

/** One of the clauses that `and` joins at the top of a filter. */
const clauseCountSchema = z.object({
  clause: z.string(),
  /** The variants that fail it, whatever the others say. */
  removes: z.int(),
  /** Those that fail it alone, and would come back without it. */
  removes_alone: z.int(),
  /** Those that pass it and every clause before it. */
  left: z.int(),
});
export type ClauseCount = z.output<typeof clauseCountSchema>;

export const STATISTIC_GROUPS = [
  'callers',
  'impact',
  'func',
  'hz',
  'filter',
  'clinvar_CLNSIG',
  'chrom',
  'ab',
  'read_depth',
] as const;

const variantStatisticsSchema = z.object({
  total: z.int(),
  snp: z.int(),
  indel: z.int(),
  other: z.int(),
  ts_tv: z.number().nullable(),
  /** For `ab` and `read_depth`, `value` is the lower edge of a bin. Null is no value. */
  groups: z.record(
    z.enum(STATISTIC_GROUPS),
    z.array(z.object({ value: z.string().nullable(), count: z.int() })),
  ),
});
export type VariantStatistics = z.output<typeof variantStatisticsSchema>;

export const variants = {
  list: {
    method: 'GET',
    path: 'samples/variants-ch/',
    summary: "A page of a sample's variants, or with `id` one variant",
    access: EVERYONE,
    input: variantSelection.extend({
      ...pageQuery.shape,
      format: z.literal('json').optional(),
      project_id: id.optional(),
      id: variantId.optional(),
      calc_project_freq: z.boolean().default(false),
      with_transcripts: z.boolean().default(false),
      /** Fills the columns of the ranking. Filtering or sorting by one of them does too. */
      with_rank: z.boolean().default(false),
    }),
    output: z.object({
      count: z.int(),
      /** Before the filter. */
      total: z.int(),
      results: z.array(variantRowSchema),
      /** That of the first result; each row has its own. */
      project_freq: z.number().nullable(),
      warnings: z.array(z.string()),
      /** The versions of the lists that the filter named. */
      gene_lists: z.array(geneListUseSchema),
    }),
  },
  explain: {
    method: 'GET',
    path: 'samples/variants-ch/explain/',
    summary: 'How many variants each clause of a filter removes',
    access: EVERYONE,
    input: variantSelection.omit({ ordering: true }),
    output: z.object({ total: z.int(), count: z.int(), clauses: z.array(clauseCountSchema) }),
  },
  statistics: {
    method: 'GET',
    path: 'samples/variants-ch/statistics/',
    summary: "Counts of a sample's matching variants, by kind, caller, impact and more",
    access: EVERYONE,
    input: variantSelection.omit({ ordering: true }),
    output: variantStatisticsSchema,
  },
  download: {
    method: 'GET',
    path: 'samples/variants-ch/download/',
    summary: 'Every matching variant, as TSV or as a JSON array',
    access: EVERYONE,
    input: variantSelection.extend({
      format: z.enum(['tsv', 'json']).default('tsv'),
      columns: z.array(name).max(500).optional(),
    }),
    output: 'file',
  },
  decide: {
    ...ONE_SAMPLE,
    method: 'PATCH',
    path: 'samples/samples/{id}/decisions/',
    summary: 'Put a variant in the report or take it out, or write its printed comment or its internal note',
    repeatable: true,
    input: byId.extend({
      variant_id: variantId,
      in_report: z.boolean().optional(),
      /** Printed in the report. */
      comment: longText.optional(),
      /** Never printed. */
      internal_note: longText.optional(),
      ...wasField,
    }),
    output: z.object({
      variant_id: z.string(),
      in_report: z.boolean(),
      comment: z.string(),
      internal_note: z.string(),
    }),
  },
} as const satisfies EndpointGroup;
