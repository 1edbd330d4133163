import { z } from 'zod';
import { SEXES } from '../analysis/kinds.js';
import { samplePairSchema } from '../analysis/relations.js';
import { byId, id, pageOf } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';
import { variantId, variantRowSchema } from './variants.js';

export const relativeSchema = z.object({
  id,
  name: z.string(),
  role: z.enum(['father', 'mother', 'child']),
  gender: z.enum(SEXES),
  affected: z.boolean().nullable(),
  is_analysed: z.boolean(),
  has_reads: z.boolean(),
  /** How its genotypes compare with the sample's; null until both are analysed. */
  pair: samplePairSchema.nullable(),
});
export type Relative = z.output<typeof relativeSchema>;

const deletedParentSchema = z.object({
  id,
  /** Null once it is purged from the trash. */
  name: z.string().nullable(),
  role: z.enum(['father', 'mother']),
});
export type DeletedParent = z.output<typeof deletedParentSchema>;

const pedRowSchema = z.object({
  line: z.int(),
  name: z.string(),
  /** Null where the project has no sample of that name. */
  sample_id: id.nullable(),
  father: z.string().nullable(),
  mother: z.string().nullable(),
  gender: z.enum(SEXES),
  affected: z.boolean().nullable(),
});

export const MAX_PARTNERS = 10;

/** `count` is of all, and `results` has the first ones. A row's `compound_het` is its phase with the variant asked for. */
const partnersSchema = pageOf(variantRowSchema);
export type Partners = z.output<typeof partnersSchema>;

export const families = {
  get: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/family/',
    summary: "A sample's parents and children, with warnings where the genotypes contradict the pedigree",
    input: byId,
    output: z.object({
      relatives: z.array(relativeSchema),
      deleted_parents: z.array(deletedParentSchema),
      warnings: z.array(z.string()),
    }),
  },
  partners: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/partners/',
    summary: "The variants that may lie on the other copy of a variant's gene, the likeliest to matter first",
    input: byId.extend({ variant_id: variantId }),
    output: partnersSchema,
  },
  importPed: {
    method: 'POST',
    path: 'projects/projects/{id}/pedigree/',
    summary: "Set the parents, sex and affected status of a project's samples from a PED file, all or none",
    access: EVERYONE,
    notFound: 'core:notFound.project',
    repeatable: true,
    /** `file` is an attachment of the kind `table`. */
    input: byId.extend({ file: id, dry_run: z.boolean().default(false), ...wasField }),
    output: z.object({
      rows: z.array(pedRowSchema),
      updated: z.int(),
      warnings: z.array(z.string()),
      /** By sample name, what the file replaces. A dry run's goes into the import that follows it. */
      was: z.record(z.string(), z.unknown()),
    }),
  },
} as const satisfies EndpointGroup;
