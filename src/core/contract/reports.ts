import { z } from 'zod';
import { MUTATION_TYPES } from '../analysis/kinds.js';
import { LANGUAGES } from '../i18n/translate.js';
import { PATHOGEN_CLASSES } from '../variants/classes.js';
import { ZYGOSITIES } from '../variants/columns.js';
import { MAX_VARIANT_NAME_LENGTH } from '../variants/variant.js';
import { byId, id, listQuery, longText, moment, name, nothing, pageOf, shortText } from './common.js';
import { geneListUseSchema } from './gene-lists.js';
import { wasField } from './edits.js';
import { EVERYONE, STAFF, type EndpointGroup } from './endpoint.js';
import { attachmentSchema } from './files.js';
import { CONSENTS } from './patient.js';
import { CLOSING_STATUSES, ONE_SAMPLE } from './samples.js';
import { answerSchema, draftCheckSchema, outcomeSchema, pointId, signerSchema } from './signing.js';

export const REPORT_FORMATS = ['pdf', 'docx'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const CONFIRMATIONS = ['not_done', 'pending', 'confirmed', 'not_confirmed'] as const;

/** The `code` of the refusals that a client answers by asking the person. */
export const CLOSING_QUESTIONS = {
  /** Positive with no finding. It can be closed so once the finding that another method made is added. */
  nothingIncluded: 'report:closing.nothingIncluded',
  /** Repeat with `qc_reason`. */
  qcFailed: 'report:closing.qcFailed',
  /** The draft is not the one that the caller has seen. `details.changes` says how. */
  changed: 'report:closing.changed',
} as const;

const reason = longText.trim().min(1);

/** Any text counts as a consent, so one that says the opposite must not be kept. "No. 12" is a form's number. */
const REFUSAL =
  /^(no(?!\.? ?\d)|none|not|n\/a|нет|не|без)(?![\p{L}\d])|^[-–—]+$|refus|declin|withdr[ae]w|not (given|consent|asked|obtained)|отказ|отозв|не (да[нл]|соглас|получ)/iu;
const consent = reason.refine((text) => !REFUSAL.test(text), 'core:validation.refusedConsent');

/** The name and address are as they were at that moment. */
const signatureSchema = signerSchema.extend({ signed: moment, qc_reason: z.string().nullable() });
export type Signature = z.output<typeof signatureSchema>;

export const signedReportSchema = z.object({
  /** As printed: the sample's id and the version. */
  number: z.string(),
  version: id,
  status: outcomeSchema,
  /** Of the result that it rests on. Null for a failed test that never gave one. */
  result_uuid: z.string().nullable(),
  /** The number of the version that this one amends, and why. */
  replaces: z.string().nullable(),
  amendment_reason: z.string().nullable(),
  signatures: z.array(signatureSchema),
  files: z.array(
    z.object({
      language: z.enum(LANGUAGES),
      format: z.enum(REPORT_FORMATS),
      size: z.int(),
      sha256: z.string(),
    }),
  ),
  /** Of the JSON that `content` gives. Null for a version that has only its files. */
  content_sha256: z.string().nullable(),
  created: moment,
});
export type SignedReport = z.output<typeof signedReportSchema>;

/** A purge leaves no name. */
const perhapsNamed = z.object({ id, name: z.string().nullable() });

const listedReportSchema = signedReportSchema.extend({
  sample: perhapsNamed,
  project: perhapsNamed,
  is_deleted: z.boolean(),
});
export type ListedReport = z.output<typeof listedReportSchema>;

/** What a reviewer says of any finding. */
export const remarksSchema = z.object({
  confirmation: z.enum(CONFIRMATIONS).default('not_done'),
  confirmation_method: shortText.default(''),
  /** Unrelated to the referral. It is printed only with the patient's consent. */
  is_secondary: z.boolean().default(false),
  /** One allele of a recessive disease: it makes the patient a carrier, and does not make the result positive. */
  is_carrier: z.boolean().default(false),
  /** The one that the report names: the id or name of one of the gene's diseases, or any other name. Null leaves it to Varya. */
  disease: shortText.nullable().default(null),
});
export type Remarks = z.output<typeof remarksSchema>;

export const otherFindingSchema = remarksSchema.extend({
  /** Such as MLPA or Sanger sequencing. */
  method: name,
  gene: name,
  transcript: shortText.default(''),
  change: name,
  zygosity: z.enum(ZYGOSITIES).nullable().default(null),
  pathogen_class: z.enum(PATHOGEN_CLASSES).default('NOCLASS'),
  conclusion: longText.default(''),
});
export type OtherFinding = z.output<typeof otherFindingSchema>;

const variant_id = z.string().min(1).max(MAX_VARIANT_NAME_LENGTH);

export const reviewSchema = z.object({
  status: z.enum(CLOSING_STATUSES),
  conclusion: z.string(),
  /** The sample's own field. Where that is empty, `secondary_consent` makes it `given`. */
  secondary_choice: z.enum(CONSENTS),
  /** Where the patient's consent to secondary findings is recorded. */
  secondary_consent: z.string().nullable(),
  /** Why the sample was last reopened, until it is closed again. */
  amendment_reason: z.string().nullable(),
  /** The lists to which the review was limited, in the versions that were used. */
  gene_lists: z.array(geneListUseSchema),
  needs_second_reviewer: z.boolean(),
  /** A signature that waits for a second. Any change to what the report says voids it. */
  first_signature: signatureSchema.extend({ status: outcomeSchema }).nullable(),
  /** The variants in the report, with the classes that it would print. */
  included: z.array(
    z.object({
      variant_id,
      pathogen_class: z.enum(PATHOGEN_CLASSES),
      clinical_relevance: z.int().nullable(),
      criteria: z.string(),
      conclusion: z.string(),
      comment: z.string(),
    }),
  ),
  variants: z.array(remarksSchema.extend({ variant_id })),
  /** The reasons given for the points of `check`. */
  answers: z.array(answerSchema.extend({ point: z.string() })),
  findings: z.array(otherFindingSchema.extend({ id })),
});
export type Review = z.output<typeof reviewSchema>;

const remarkEdits = {
  confirmation: z.enum(CONFIRMATIONS).optional(),
  confirmation_method: shortText.optional(),
  is_secondary: z.boolean().optional(),
  is_carrier: z.boolean().optional(),
  disease: shortText.nullable().optional(),
  ...wasField,
};

/** False where the answer is not put before the person, so that it does not count as their having read the draft. */
const is_reading = z.boolean().default(true);

const MAX_ANSWERS = 1000;

const REVIEW = { ...ONE_SAMPLE, output: reviewSchema } as const;

export const reports = {
  download: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/',
    summary:
      "A signed version of a sample's report; without `version`, the last if the sample is closed, else a draft",
    input: byId.extend({
      format: z.enum(REPORT_FORMATS).default('pdf'),
      version: id.optional(),
      /** In place of Accept-Language. */
      language: z.enum(LANGUAGES).optional(),
      /** The PDF is to be shown and not kept, so the audit trail has a look in place of a download. */
      preview: z.boolean().optional(),
    }),
    output: 'file',
  },
  versions: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/versions/',
    summary: "A sample's signed reports, oldest first. They outlive its deletion",
    input: byId,
    output: pageOf(signedReportSchema),
  },
  signed: {
    method: 'GET',
    path: 'reports/signed/',
    summary: 'The signed reports of every sample that the caller may see, also of deleted and purged ones',
    access: EVERYONE,
    /** `search` is a report's number, or words of its project's, sample's or patient's name. */
    input: listQuery(['id', 'created']).extend({ only_deleted: z.boolean().default(false) }),
    output: pageOf(listedReportSchema),
  },
  review: {
    ...REVIEW,
    method: 'GET',
    path: 'samples/samples/{id}/report/review/',
    summary: "What reviewers have added to a sample's report",
    input: byId.extend({ is_reading }),
  },
  check: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/check/',
    summary: 'The draft as it would be signed, and what stands between it and the signature',
    input: byId.extend({ status: outcomeSchema.optional(), is_reading }),
    output: draftCheckSchema,
  },
  settle: {
    ...REVIEW,
    method: 'PATCH',
    path: 'samples/samples/{id}/report/check/',
    summary:
      'Give the reason for limitations of a draft, or the method that filled them. An empty text takes one back',
    repeatable: true,
    input: byId.extend({
      points: z.array(pointId).min(1).max(MAX_ANSWERS),
      reason: longText.optional(),
      filled_by: shortText.optional(),
      ...wasField,
    }),
  },
  content: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/content/',
    summary: 'What a signed version says, as JSON; without `version`, the last',
    input: byId.extend({ version: id.optional() }),
    output: 'file',
  },
  edit: {
    ...REVIEW,
    method: 'PATCH',
    path: 'samples/samples/{id}/report/review/',
    summary:
      "Write a report's conclusion, or record the gene lists used or the consent to secondary findings",
    repeatable: true,
    input: byId.extend({
      conclusion: longText.optional(),
      secondary_consent: consent.nullable().optional(),
      /** Each in its latest version, unless one is given. */
      gene_lists: z
        .array(z.object({ id, version: id.optional() }))
        .max(20)
        .optional(),
      ...wasField,
    }),
  },
  remark: {
    ...REVIEW,
    method: 'PATCH',
    path: 'samples/samples/{id}/report/variants/',
    summary:
      "Set a variant's confirmation status or its disease, or mark it as a secondary finding or as carrier status",
    repeatable: true,
    input: byId.extend({ variant_id, ...remarkEdits }),
  },
  addFinding: {
    ...REVIEW,
    method: 'POST',
    path: 'samples/samples/{id}/report/findings/',
    summary: 'Add a finding that another method made',
    input: otherFindingSchema.extend({ id }),
  },
  updateFinding: {
    ...REVIEW,
    method: 'PUT',
    path: 'samples/samples/{id}/report/findings/{finding_id}/',
    summary: 'Edit a finding that another method made. A field that is left out stays',
    repeatable: true,
    input: byId.extend({
      finding_id: id,
      method: name.optional(),
      gene: name.optional(),
      transcript: shortText.optional(),
      change: name.optional(),
      zygosity: z.enum(ZYGOSITIES).nullable().optional(),
      pathogen_class: z.enum(PATHOGEN_CLASSES).optional(),
      conclusion: longText.optional(),
      ...remarkEdits,
    }),
  },
  removeFinding: {
    ...REVIEW,
    method: 'DELETE',
    path: 'samples/samples/{id}/report/findings/{finding_id}/',
    summary: 'Remove a finding that another method made',
    input: byId.extend({ finding_id: id }),
  },
  close: {
    ...ONE_SAMPLE,
    method: 'POST',
    path: 'samples/samples/{id}/close/',
    summary: 'Sign the report and close the sample. Where the panel asks for two reviewers, each calls this',
    input: byId.extend({
      status: outcomeSchema,
      /** The `digest` of the `check` that the signer read. Without it, what they last read is taken. */
      seen: z.string().max(100).optional(),
      /** These three are saved with the signature, or not at all. */
      conclusion: longText.optional(),
      answers: z
        .array(answerSchema.extend({ point: pointId }))
        .max(MAX_ANSWERS)
        .default([]),
      /** The reason for the point `qc`. */
      qc_reason: reason.optional(),
    }),
    /** `report` is null while a second reviewer is awaited. */
    output: reviewSchema.extend({ report: signedReportSchema.nullable() }),
  },
  reopen: {
    ...REVIEW,
    method: 'POST',
    path: 'samples/samples/{id}/reopen/',
    summary: 'Reopen a sample. Its next report is an amendment, and prints this reason',
    input: byId.extend({ reason }),
  },
} as const satisfies EndpointGroup;

export const reportTemplateSchema = z.object({
  id,
  name: z.string(),
  type_vc: z.enum(MUTATION_TYPES),
  file: attachmentSchema,
  /** One template of each type at most. */
  default: z.boolean(),
  created: moment,
});
export type ReportTemplate = z.output<typeof reportTemplateSchema>;

const templateFields = z.object({
  name,
  type_vc: z.enum(MUTATION_TYPES),
  /** The id of an attachment of the kind `template`. */
  file: id,
  default: z.boolean().optional(),
});

export const reportTemplates = {
  list: {
    method: 'GET',
    path: 'reports/templates/',
    summary: "The laboratory's Word templates",
    access: EVERYONE,
    input: listQuery(['id', 'name', 'type_vc', 'created']).extend({
      type_vc: z.enum(MUTATION_TYPES).optional(),
    }),
    output: pageOf(reportTemplateSchema),
  },
  starter: {
    method: 'GET',
    path: 'reports/templates/starter/',
    summary: "The built-in template, to start one's own from",
    access: EVERYONE,
    input: nothing,
    output: 'file',
  },
  fields: {
    method: 'GET',
    path: 'reports/templates/fields/',
    summary: 'The fields that a template can name. One that has `columns` is a list',
    access: EVERYONE,
    input: nothing,
    output: pageOf(
      z.object({
        name: z.string(),
        label: z.string(),
        columns: z.array(z.object({ name: z.string(), label: z.string() })),
      }),
    ),
  },
  download: {
    method: 'GET',
    path: 'reports/templates/{id}/file/',
    summary: "A template's file",
    access: EVERYONE,
    input: byId,
    output: 'file',
  },
  create: {
    method: 'POST',
    path: 'reports/templates/',
    summary: 'Add a template, after checking its file',
    access: STAFF,
    input: templateFields,
    output: reportTemplateSchema,
  },
  update: {
    method: 'PATCH',
    path: 'reports/templates/{id}/',
    summary: 'Edit a template. Signed reports stay as they are',
    access: STAFF,
    repeatable: true,
    input: templateFields.partial().extend({ id, ...wasField }),
    output: reportTemplateSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'reports/templates/{id}/',
    summary: 'Delete a template. Those who chose it get the default',
    access: STAFF,
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
