// Signed reports in the formats of other systems.
import { z } from 'zod';
import { LANGUAGES } from '../i18n/translate.js';
import { byId, id, nothing } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { PATHOGEN_CLASSES } from '../variants/classes.js';
import { ONE_SAMPLE } from './samples.js';

export const EXCHANGE_FORMATS = ['fhir', 'phenopacket'] as const;
export type ExchangeFormat = (typeof EXCHANGE_FORMATS)[number];

/** ClinVar takes one kind in a file. */
export const SUBMISSION_KINDS = ['germline', 'somatic'] as const;
export const SUBMITTED_CLASSES = z.enum(PATHOGEN_CLASSES).exclude(['NOCLASS']).options;

const oneVersion = byId.extend({
  version: id.optional(),
  /** Of its texts, in place of Accept-Language. */
  language: z.enum(LANGUAGES).optional(),
});

export const submissionSchema = z.object({
  /** The file's content, for ClinVar's submission API. Null where there is nothing to submit. */
  submission: z.record(z.string(), z.unknown()).nullable(),
  records: z.int(),
  /** Findings of the chosen classes that cannot be submitted. */
  left_out: z.array(z.object({ report: z.string(), finding: z.string(), reason: z.string() })),
});
export type Submission = z.output<typeof submissionSchema>;

export const exchange = {
  schema: {
    method: 'GET',
    path: 'reports/schema/',
    summary: "The JSON Schema of a signed report's content",
    access: EVERYONE,
    input: nothing,
    output: 'file',
  },
  fhir: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/fhir/',
    summary: 'A signed version as a FHIR Genomics Reporting bundle; without `version`, the last',
    input: oneVersion,
    output: 'file',
  },
  phenopacket: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/phenopacket/',
    summary: 'A signed version as a Phenopacket v2; without `version`, the last',
    input: oneVersion,
    output: 'file',
  },
  clinvar: {
    method: 'GET',
    path: 'reports/clinvar/',
    summary:
      "A ClinVar submission of the closed samples' findings, with no patient in it. Nothing is sent to ClinVar",
    access: EVERYONE,
    auditAs: 'exported',
    input: z.object({
      /** By default, every project that the caller may see. */
      project_id: id.optional(),
      kind: z.enum(SUBMISSION_KINDS).default('germline'),
      /** Of germline findings. */
      classes: z
        .array(z.enum(SUBMITTED_CLASSES))
        .min(1)
        .default(['CLASS5_PATHOGENIC', 'CLASS4_LIKELYPATHOGINIC']),
      /** Of somatic ones. */
      tiers: z.array(z.int().min(1).max(4)).min(1).default([1, 2]),
    }),
    output: submissionSchema,
  },
} as const satisfies EndpointGroup;
