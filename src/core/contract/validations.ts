import { z } from 'zod';
import { MUTATION_TYPES, PROFILES } from '../analysis/kinds.js';
import { comparisonSchema, discordanceSchema } from '../analysis/validation.js';
import { byId, id, listQuery, longText, moment, name, pageOf, pageQuery } from './common.js';
import { wasField } from './edits.js';
import { STAFF, type EndpointGroup } from './endpoint.js';
import { taskSchema } from './jobs.js';

/** `open` until reviewed; then `positive` is accepted, `negative` rejected and `vus` inconclusive. */
export const VALIDATION_STATUSES = ['open', 'positive', 'negative', 'vus'] as const;
export type ValidationStatus = (typeof VALIDATION_STATUSES)[number];

export const SAMPLE_TYPES = ['genom', 'exom', 'unknown'] as const;
export type SampleType = (typeof SAMPLE_TYPES)[number];

export const validationResultSchema = comparisonSchema.omit({ discordant: true });
export type ValidationResult = z.output<typeof validationResultSchema>;

export const validationSchema = z.object({
  id,
  sample: z.object({ id, name: z.string() }),
  testing_type: z.enum(MUTATION_TYPES),
  sample_type: z.enum(SAMPLE_TYPES),
  /** The profile that was tested; the other type's is null. */
  image_id_germ: z.enum(PROFILES).nullable(),
  image_id_somat: z.enum(PROFILES).nullable(),
  /** The names of the truth VCF and of its confident regions. */
  truth: z.string(),
  confident: z.string().nullable(),
  comment: z.string(),
  status: z.enum(VALIDATION_STATUSES),
  /** Shown to all staff, and not only to its author. */
  public: z.boolean(),
  user: z.object({ id, email: z.string() }),
  task: taskSchema,
  /** This and what follows are null until the task is done. The three figures are of SNVs and indels together. */
  recall: z.number().nullable(),
  f_measure: z.number().nullable(),
  fn: z.int().nullable(),
  result: validationResultSchema.nullable(),
  /** Varya's version and those of the programs that made the calls. */
  utility_versions: z.record(z.string(), z.string().nullable()).nullable(),
  created: moment,
});
export type Validation = z.output<typeof validationSchema>;

const notes = z
  .object({ comment: longText, public: z.boolean(), sample_type: z.enum(SAMPLE_TYPES) })
  .partial();

const ONE_VALIDATION = { access: STAFF, notFound: 'validation:notFound' } as const;

export const validations = {
  list: {
    method: 'GET',
    path: 'validation/pipelines/',
    summary: "The caller's validations and the public ones",
    access: STAFF,
    input: listQuery(['id', 'created', 'status', 'testing_type']).extend({ sample: id.optional() }),
    output: pageOf(validationSchema),
  },
  get: {
    ...ONE_VALIDATION,
    method: 'GET',
    path: 'validation/pipelines/{id}/',
    summary: 'One validation',
    input: byId,
    output: validationSchema,
  },
  create: {
    method: 'POST',
    path: 'validation/pipelines/',
    summary:
      "Score a profile's calls on a sample against a truth set. The sample's own result is not changed",
    access: STAFF,
    input: notes.extend({
      sample: id,
      testing_type: z.enum(MUTATION_TYPES),
      /** The one of the testing type is required. */
      image_id_germ: z.enum(PROFILES).optional(),
      image_id_somat: z.enum(PROFILES).optional(),
      /** An uploaded or linked VCF. */
      truth: id,
      /** The sample's name in the truth, if that has several. */
      truth_column: name.optional(),
      /** An attached BED. Only bases that are in it and in the panel's targets are compared. */
      confident: id.optional(),
    }),
    output: validationSchema,
  },
  update: {
    ...ONE_VALIDATION,
    method: 'PATCH',
    path: 'validation/pipelines/{id}/',
    summary: 'Review a validation, or edit its notes',
    repeatable: true,
    input: notes.extend({ id, status: z.enum(VALIDATION_STATUSES).optional(), ...wasField }),
    output: validationSchema,
  },
  remove: {
    ...ONE_VALIDATION,
    method: 'DELETE',
    path: 'validation/pipelines/{id}/',
    summary: "Delete one of the caller's own validations",
    input: byId,
    output: z.object({}),
  },
  discordant: {
    ...ONE_VALIDATION,
    method: 'GET',
    path: 'validation/pipelines/{id}/discordant/',
    summary: 'The missed variants and false calls of a validation',
    input: pageQuery.extend({ id, ...discordanceSchema.pick({ kind: true, type: true }).partial().shape }),
    output: pageOf(discordanceSchema),
  },
} as const satisfies EndpointGroup;
