import { z } from 'zod';
import { FILTER_LIMITS } from '../filter/tree.js';
import { COLUMNS, type Column } from '../variants/columns.js';
import type { VariantRow } from '../variants/variant.js';
import { byId, id, longText, name, pageQuery } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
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
}) as unknown as z.ZodType<VariantRow>;

/** A variant's `id` is its key, so a link or a decision outlives a reanalysis. */
export const variantId = z.string().min(1).max(100_000);

export const variantSelection = z.object({
  sample_id: id,
  filter: z.string().max(FILTER_LIMITS.characters).optional(),
  /** Columns, each with a leading `-` for descending. Ties, and the default, go by place in the genome. */
  ordering: z.array(name).max(5).optional(),
});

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
    }),
    output: z.object({
      count: z.int(),
      /** Before the filter. */
      total: z.int(),
      results: z.array(variantRowSchema),
      /** That of the first result; each row has its own. */
      project_freq: z.number().nullable(),
      warnings: z.array(z.string()),
    }),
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
    summary: 'Put a variant in the report or take it out, or comment on it',
    repeatable: true,
    input: byId.extend({
      variant_id: variantId,
      in_report: z.boolean().optional(),
      comment: longText.optional(),
    }),
    output: z.object({ variant_id: z.string(), in_report: z.boolean(), comment: z.string() }),
  },
} as const satisfies EndpointGroup;
