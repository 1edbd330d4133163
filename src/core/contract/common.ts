import { z } from 'zod';
import { PERIODS } from '../periods.js';
import { LIMITS } from './limits.js';

/** The largest value of PostgreSQL's `integer`. */
const MAX_ID = 2 ** 31 - 1;

export const id = z.int().min(1).max(MAX_ID);
export const ids = z.array(id).min(1).max(LIMITS.batchItems);
export const byId = z.object({ id });
export const nothing = z.object({});

export const name = z.string().min(1).max(LIMITS.nameLength);
export const shortText = z.string().max(LIMITS.nameLength);
export const longText = z.string().max(LIMITS.textLength);

export const percent = z.number().min(0).max(100).multipleOf(0.01, 'core:validation.twoDecimals');
export const roubles = z.number().min(-1e9).max(1e9).multipleOf(0.01, 'core:validation.twoDecimals');

export const byIds = z.object({ ids });

/** The answer to a bulk action, item by item. `detail` is null when all went well. */
export const bulkSchema = z.object({
  results: z.array(z.object({ id, ok: z.boolean(), detail: z.string().nullable() })),
  failed: z.int(),
  detail: z.string().nullable(),
});
export type BulkOutcome = z.output<typeof bulkSchema>;

/** A preset, or days from and to inclusive. Days are the caller's, `utc_offset` minutes ahead of UTC. */
export const periodQuery = z.object({
  period: z.enum(PERIODS).optional(),
  date_from: z.iso.date().optional(),
  date_to: z.iso.date().optional(),
  utc_offset: z.int().min(-720).max(840).default(0),
});

/** ISO 8601, in UTC. */
export const moment = z.string();

export const pageQuery = z.object({
  page: z.int().min(1).max(10_000_000).default(1),
  page_size: z.int().min(1).max(LIMITS.pageSize).default(50),
});

/** `ordering` names a field, with a leading `-` for descending; `search` ignores case. */
export function listQuery<const Field extends string>(
  fields: readonly Field[],
): z.ZodObject<
  typeof pageQuery.shape & {
    ordering: z.ZodOptional<z.ZodEnum<{ [Name in Field | `-${Field}`]: Name }>>;
    search: z.ZodOptional<z.ZodString>;
  }
> {
  const orderings = fields.flatMap((field) => [field, `-${field}` as const]);
  return pageQuery.extend({ ordering: z.enum(orderings).optional(), search: shortText.optional() });
}

export interface Page<Item> {
  count: number;
  results: Item[];
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ count: z.ZodInt; results: z.ZodArray<Item> }> {
  return z.object({ count: z.int(), results: z.array(item) });
}
