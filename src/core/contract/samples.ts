import { z } from 'zod';
import { copyNumberSummarySchema } from '../analysis/copy-number.js';
import { ANALYSIS_METHODS, MUTATION_TYPES, PROFILES, SEXES } from '../analysis/kinds.js';
import { liftSummarySchema } from '../analysis/lift.js';
import { qcSchema, qcSummarySchema } from '../analysis/qc.js';
import {
  bulkSchema,
  byId,
  id,
  ids,
  listQuery,
  moment,
  name,
  nothing,
  pageOf,
  periodQuery,
  roubles,
  shortText,
} from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { TASK_STATUSES, taskSchema } from './jobs.js';
import { LIMITS } from './limits.js';
import { oldCaseSchema } from './old-case.js';
import { patientSchema } from './patient.js';
import { referenceChoiceSchema, sourceVersionsSchema } from './references.js';

export const CLOSING_STATUSES = ['open', 'positive', 'negative', 'vus', 'error'] as const;
export type ClosingStatus = (typeof CLOSING_STATUSES)[number];

/** File ids by track, for the files that were sequenced together. */
export const readSetSchema = z.object({
  lane: z.int().min(0).max(999).nullable().default(null),
  R1: id,
  R2: id.nullable().default(null),
  I1: id.nullable().default(null),
  I2: id.nullable().default(null),
});
export type ReadSetIds = z.output<typeof readSetSchema>;

export const MAX_FURTHER_VCFS = 8;

/** A VCF, BAM or CRAM that stands in place of FASTQ files. `column` names the sample in a VCF that has several. */
export const importedSchema = z.object({
  file_id: id,
  column: shortText.nullable().default(null),
  /** Beside a VCF: the same sample's other VCFs, such as those of its copy number and its repeats. */
  further: z.array(id).max(MAX_FURTHER_VCFS).optional(),
});

/** In the order in which they are done. */
export const FAULT_REMEDIES = ['update_sources', 'reanalyse', 'reannotate'] as const;

const knownFaultSchema = z.object({
  id: z.string(),
  remedy: z.enum(FAULT_REMEDIES),
  text: z.string(),
});
export type KnownFault = z.output<typeof knownFaultSchema>;

/** The analysis and annotation run that a sample now shows. */
export const resultSchema = z.object({
  /** Names this result on any server, and stands in its `provenance.json`. */
  uuid: z.string(),
  analysis_id: id,
  assembly: z.string(),
  /** Null unless one of its files was lifted from another build. */
  lift: liftSummarySchema.nullable(),
  panel_name: z.string(),
  /** The sample that its calls were judged against. */
  normal_id: id.nullable(),
  /** They were judged against a normal: that one, or one in the imported VCF. */
  is_paired: z.boolean(),
  profile: z.enum(PROFILES),
  sources: sourceVersionsSchema,
  /** Faults of the version that made it, since mended, which may have touched it. */
  known_faults: z.array(knownFaultSchema),
  /** Null where it has no counts of fragments: imported calls, or an analysis from before they were kept. */
  copy_number: copyNumberSummarySchema.nullable(),
  /** What `results/{name}` can fetch. */
  files: z.array(z.string()),
  /** When its aligned reads were removed. */
  reads_removed: moment.nullable(),
  /** The sample's type, method or files have been changed since, or its sex or normal and the result has yet to follow. */
  stale: z.boolean(),
  finished: moment,
});

export const sampleSchema = z.object({
  ...patientSchema.shape,
  phenotypes: z.array(z.string()),
  /** Looked for and not found. */
  absent_phenotypes: z.array(z.string()),
  /** The variants known in the family, as the referral writes them. The report answers for each. */
  familial_variants: z.array(z.string()),
  id,
  project_id: id,
  name: z.string(),
  type_vc: z.enum(MUTATION_TYPES),
  type_hs: z.enum(ANALYSIS_METHODS),
  gender: z.enum(SEXES),
  /** The sequencing run. */
  run: z.string().nullable(),
  /** A no-template control. */
  is_control: z.boolean(),
  /** Whether the no-template controls of its run were empty; null without one. `fail` makes `qc.verdict` warn. */
  run_control: z.enum(['pass', 'fail']).nullable(),
  /** Samples that share it are one person's, and are checked against each other. */
  patient_id: z.string().nullable(),
  /** Samples of the same project. */
  father_id: id.nullable(),
  mother_id: id.nullable(),
  /** A tumour's matched normal, of the same project. Its name is null once it is deleted. */
  normal_id: id.nullable(),
  normal_name: z.string().nullable(),
  /** When the normal's aligned reads were removed. No new calls can then be judged against it. */
  normal_reads_removed: moment.nullable(),
  /** Null is not known. */
  affected: z.boolean().nullable(),
  /** As CIViC names the disease, for somatic tiers. */
  tumour_type: z.string().nullable(),
  imported: importedSchema.nullable(),
  file_ids: z.array(id),
  read_sets: z.array(readSetSchema),
  variants_count: z.int().nullable(),
  status: z.enum(CLOSING_STATUSES),
  /** For a case that was closed before Varya. Until it is reopened, `status` is the table's word and nothing is signed. */
  old_case: oldCaseSchema.nullable(),
  /** The latest one. If it failed, `result` is still that of the one before. */
  task: taskSchema.nullable(),
  result: resultSchema.nullable(),
  /** A newer result of a closed sample. It becomes `result` when the sample is reopened. */
  waiting_result: resultSchema
    .omit({ files: true, stale: true })
    .extend({ variants_count: z.int() })
    .nullable(),
  qc: qcSummarySchema.nullable(),
  created: moment,
});
export type Sample = z.output<typeof sampleSchema>;

export const sampleName = z.string().min(1, 'core:validation.sampleName').max(LIMITS.nameLength);

export const phenotypeNames = z.array(name).max(200);

export const familialVariants = z.array(z.string().min(1).max(1000)).max(20);

const editable = z
  .object({
    ...patientSchema.shape,
    /** By name. A new one is added to the laboratory's list. */
    phenotypes: phenotypeNames,
    absent_phenotypes: phenotypeNames,
    familial_variants: familialVariants,
    name: sampleName,
    type_vc: z.enum(MUTATION_TYPES),
    type_hs: z.enum(ANALYSIS_METHODS),
    gender: z.enum(SEXES),
    run: shortText.nullable(),
    is_control: z.boolean(),
    patient_id: shortText.nullable(),
    father_id: id.nullable(),
    mother_id: id.nullable(),
    normal_id: id.nullable(),
    affected: z.boolean().nullable(),
    tumour_type: shortText.nullable(),
    /** Setting it removes the sample's FASTQ files, and setting those removes it. */
    imported: importedSchema,
    /** Files by track. Or give `file_ids`, and they are placed by their names. */
    read_sets: z.array(readSetSchema).max(256),
    file_ids: z.array(id).max(1024),
    /** In place of the project's. */
    panel: id.nullable(),
    reference: referenceChoiceSchema.nullable(),
  })
  .partial();

const sampleCheckSchema = z.object({
  name: z.string(),
  /** `join`: the project has the sample, with no files yet. `done`: it has it with these very files. */
  outcome: z.enum(['create', 'join', 'done', 'refused']),
  /** Why the name is refused. */
  detail: z.string().nullable(),
  /** The project's sample of that name, in any case. */
  sample: sampleSchema
    .pick({
      id: true,
      name: true,
      full_name: true,
      year_of_birth: true,
      internal_id: true,
      type_vc: true,
      type_hs: true,
    })
    .nullable(),
  /** The names of the project's other samples that have any of the files. */
  files_also_in: z.array(z.string()),
  /** Why it could be made but not analysed, and which field to change. */
  analysis_refusal: z
    .object({ field: z.enum(['project_id', 'type_vc', 'type_hs']), detail: z.string() })
    .nullable(),
});
export type SampleCheck = z.output<typeof sampleCheckSchema>;

const projectId = z.int('core:validation.project').pipe(id);

export const ONE_SAMPLE = { access: EVERYONE, notFound: 'core:notFound.sample' } as const;

export const samples = {
  list: {
    method: 'GET',
    path: 'samples/samples/',
    summary: 'The samples that the caller may see',
    access: EVERYONE,
    input: listQuery(['id', 'name', 'created', 'variants_count', 'status', 'type_vc']).extend({
      ...periodQuery.shape,
      panel: z.array(id).optional(),
      /** Names. A sample needs any one of them. */
      phenotypes: phenotypeNames.optional(),
      status: z.array(z.enum(CLOSING_STATUSES)).optional(),
      task_status: z.array(z.enum(TASK_STATUSES)).optional(),
      type_vc: z.enum(MUTATION_TYPES).optional(),
      run: shortText.optional(),
      /** Only those whose newest result has some. */
      known_faults: z.boolean().default(false),
      project_id: id.optional(),
      ids: ids.optional(),
      /** Only the children of these samples. */
      parent_ids: ids.optional(),
      /** Only the tumours that name one of these as their normal. */
      normal_ids: ids.optional(),
      /** The whole name, unlike `search`. */
      name: name.optional(),
    }),
    output: pageOf(sampleSchema),
  },
  get: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/',
    summary: 'One sample',
    input: byId,
    output: sampleSchema,
  },
  create: {
    method: 'POST',
    path: 'samples/samples/',
    summary: "Create a sample. Its type and method default to the panel's",
    access: EVERYONE,
    // Without a key too, since the name is then taken.
    repeatable: true,
    input: editable.extend({
      project_id: projectId,
      name: sampleName,
      /** The same request with the same key gets the sample that the first one made. */
      idempotency_key: z.string().min(8).max(100).optional(),
    }),
    output: sampleSchema,
  },
  check: {
    method: 'POST',
    path: 'samples/check/',
    summary: 'Whether these samples would be new, join waiting ones or be refused, and could be analysed',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: editable.pick({ type_vc: true, type_hs: true }).extend({
      project_id: projectId,
      samples: z
        .array(
          z.object({
            name: sampleName,
            file_ids: z.array(id).max(1024).default([]),
            /** The kind of file that stands in place of FASTQ files. */
            imported: z.enum(['vcf', 'alignment']).optional(),
          }),
        )
        .min(1)
        .max(LIMITS.batchItems),
    }),
    output: z.object({ results: z.array(sampleCheckSchema) }),
  },
  update: {
    ...ONE_SAMPLE,
    method: 'PATCH',
    path: 'samples/samples/{id}/',
    summary: 'Edit a sample',
    repeatable: true,
    input: editable.extend({ id, ...wasField }),
    output: sampleSchema,
  },
} as const satisfies EndpointGroup;

const analysisOptions = z.object({
  profile: z.enum(PROFILES).optional(),
  threads: z.int().min(1).max(1024).optional(),
  /** Analyse again even if nothing has changed. */
  force: z.boolean().default(false),
  /** The quote that the person has agreed to. A higher price is refused. */
  max_price: roubles.optional(),
  /** A second request with the same key gets the first one's task, and is not charged. */
  idempotency_key: z.string().min(8).max(100),
});

const started = z.object({ task: taskSchema, is_new: z.boolean() });

export const analyses = {
  start: {
    ...ONE_SAMPLE,
    method: 'POST',
    path: 'samples/samples/{id}/analyze/',
    summary: 'Analyse a sample, unless the same analysis is under way or finished',
    repeatable: true,
    input: analysisOptions.extend({ id }),
    output: started,
  },
  startMany: {
    method: 'POST',
    path: 'samples/samples/bulk-analyze/',
    summary: 'Analyse samples, answering for each. `max_price` is for all of them together',
    access: EVERYONE,
    repeatable: true,
    input: analysisOptions.extend({ ids }),
    output: bulkSchema.extend({
      results: z.array(bulkSchema.shape.results.element.extend(started.partial().shape)),
    }),
  },
  removeReads: {
    ...ONE_SAMPLE,
    method: 'DELETE',
    path: 'samples/samples/{id}/reads/',
    summary: "Free the room of a sample's aligned reads. Its variants, QC and reports stay",
    input: byId,
    output: nothing,
  },
  qc: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/qc/',
    summary: "A sample's quality control in full",
    input: byId,
    output: qcSchema,
  },
  log: {
    method: 'GET',
    path: 'samples/samples/{id}/log/',
    summary: "The log of a sample's latest task from a byte offset, also while it runs",
    access: EVERYONE,
    notFound: 'core:notFound.log',
    input: byId.extend({ offset: z.int().min(0).default(0) }),
    output: z.object({ text: z.string(), next_offset: z.int(), task: taskSchema }),
  },
  file: {
    method: 'GET',
    path: 'samples/samples/{id}/results/{name}/',
    summary: "One file of a sample's result. It honours the Range header",
    access: EVERYONE,
    input: byId.extend({ name }),
    output: 'file',
  },
} as const satisfies EndpointGroup;
