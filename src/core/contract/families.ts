import { z } from 'zod';
import { SEXES } from '../analysis/kinds.js';
import { samplePairSchema } from '../analysis/relations.js';
import { FAMILY_ROLES, GENOTYPES } from '../variants/inheritance.js';
import { byId, id, pageOf } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';
import { variantId, variantRowSchema } from './variants.js';

const memberSchema = z.object({
  id,
  name: z.string(),
  gender: z.enum(SEXES),
  affected: z.boolean().nullable(),
  father_id: id.nullable(),
  mother_id: id.nullable(),
  /** At the variant that was asked for. `reads` are those with the allele over all, as `12/30`. */
  genotype: z.enum(GENOTYPES).nullable(),
  reads: z.string().nullable(),
});
export type FamilyMember = z.output<typeof memberSchema>;

export const relativeSchema = memberSchema.extend({
  role: z.enum(FAMILY_ROLES),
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

const familySchema = z.object({
  patient: memberSchema,
  /** By blood, the nearest first. */
  relatives: z.array(relativeSchema),
  /** The rest of the pedigree, such as partners. */
  in_laws: z.array(relativeSchema),
  deleted_parents: z.array(deletedParentSchema),
  warnings: z.array(z.string()),
});
export type Family = z.output<typeof familySchema>;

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
    summary:
      "A sample's whole family, with their genotypes at one variant if asked, and warnings where the genotypes contradict the pedigree",
    input: byId.extend({ variant_id: variantId.optional() }),
    output: familySchema,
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
