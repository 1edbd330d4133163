import { z } from 'zod';
import { MAX_VARIANT_NAME_LENGTH } from '../variants/variant.js';
import { byId, byIds, id, name, pageOf } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { taskSchema } from './jobs.js';
import { referenceChoiceSchema } from './references.js';
import { ONE_SAMPLE } from './samples.js';

const reannotation = byId.extend({
  /** Changes what the samples are annotated with, now and from now on. The assembly must stay the same. */
  reference: referenceChoiceSchema.optional(),
  /** Annotate again even if no source has changed. */
  force: z.boolean().default(false),
});

const text = z.string().nullable();

/** Loose: it has every annotation column, and `transcripts`. */
export const resolvedVariantSchema = z.looseObject({
  key: z.string(),
  chrom: z.string(),
  pos: z.int(),
  ref: z.string(),
  alt: z.string(),
  gene: text,
  transcript: text,
  cdna: text,
  protein: text,
  func: text,
  local: text,
  dbsnp: text,
});

export const annotation = {
  reannotateSample: {
    ...ONE_SAMPLE,
    method: 'POST',
    path: 'samples/samples/{id}/reannotate/',
    summary: "Annotate a sample's calls with the sources as they are now, unless it already has them",
    repeatable: true,
    input: reannotation,
    output: z.object({ task: taskSchema, is_new: z.boolean() }),
  },
  reannotateProject: {
    method: 'POST',
    path: 'projects/projects/{id}/reannotate/',
    summary: "Reannotate each of a project's analysed samples. One that cannot be has the reason in `detail`",
    access: EVERYONE,
    notFound: 'core:notFound.project',
    repeatable: true,
    input: reannotation,
    output: pageOf(
      z.object({ sample_id: id, task: taskSchema.nullable(), is_new: z.boolean(), detail: text }),
    ),
  },
  callCopyNumber: {
    method: 'POST',
    path: 'samples/samples/call-copy-number/',
    summary:
      'Call copy number now for those of these samples that have better references than they had, and give the tasks under way. The server does this by itself, too',
    access: EVERYONE,
    repeatable: true,
    input: byIds,
    output: pageOf(taskSchema),
  },
  resolve: {
    method: 'GET',
    path: 'variants/resolve/',
    summary: 'The annotated variants that an HGVS name, an rs number or coordinates mean',
    access: EVERYONE,
    input: z.object({
      query: z.string().min(1).max(MAX_VARIANT_NAME_LENGTH),
      /** On this project's reference; else on the registered one that is named, or the default. */
      project_id: id.optional(),
      reference: name.optional(),
    }),
    output: pageOf(resolvedVariantSchema).extend({ assembly: z.string(), warnings: z.array(z.string()) }),
  },
} as const satisfies EndpointGroup;
