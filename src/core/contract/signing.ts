// The check before signing: what stands between a draft and its signature.
import { z } from 'zod';
import { MAX_VARIANT_NAME_LENGTH } from '../variants/variant.js';
import { id, longText, moment, shortText } from './common.js';
import { CLOSING_STATUSES } from './samples.js';

export const outcomeSchema = z.enum(CLOSING_STATUSES).exclude(['open']);
export type Outcome = z.output<typeof outcomeSchema>;

/** A contradiction must be mended. A limitation needs a reason. A note needs nothing, and is there to be read. */
export const POINT_LEVELS = ['contradiction', 'limitation', 'note'] as const;
export type PointLevel = (typeof POINT_LEVELS)[number];

export const pointId = z
  .string()
  .min(1)
  .max(MAX_VARIANT_NAME_LENGTH + 100);

export const answerSchema = z.object({
  /** Why the report can be issued all the same. It is printed beside the conclusion. */
  reason: longText.default(''),
  /** For what the reads missed: the method that read it instead, such as Sanger sequencing. */
  filled_by: shortText.default(''),
});
export type Answer = z.output<typeof answerSchema>;

export const pointSchema = z.object({
  /** The kind, and after a colon what it is about: `qc`, `gap:BRCA1:5`, `variant:17-43124027-ACT-A`. */
  id: z.string(),
  kind: z.string(),
  level: z.enum(POINT_LEVELS),
  text: z.string(),
  /** The way to settle it. Null for a note. */
  remedy: z.string().nullable(),
  /** Whether it stops the signature. */
  is_open: z.boolean(),
  can_be_filled: z.boolean(),
  variant_id: z.string().nullable(),
  answer: answerSchema.extend({ author: z.string(), created: moment }).nullable(),
});
export type DraftPoint = z.output<typeof pointSchema>;

/** In words. Null is nothing. */
export const draftChangeSchema = z.object({
  what: z.string(),
  earlier: z.string().nullable(),
  later: z.string().nullable(),
});
export type DraftChange = z.output<typeof draftChangeSchema>;

export const signerSchema = z.object({
  user_id: id,
  /** The address, for an account that has no name. */
  name: z.string(),
  email: z.string(),
  /** With no login: the owner of the server's home acts as its first administrator. */
  is_local: z.boolean(),
});
export type Signer = z.output<typeof signerSchema>;

export const draftCheckSchema = z.object({
  /** Stands for all that this draft says. Given to `close` as `seen`, it signs this draft or nothing. */
  digest: z.string(),
  patient: z.string(),
  /** That it is an amendment, and why; or that it is signed already. */
  notices: z.array(z.string()),
  /** All that the report says of the patient, the sample and the referral. */
  referral: z.array(z.string()),
  /** Whose signature the caller's would be. */
  signer: signerSchema,
  /** The caller came through log-in-as, and cannot sign. */
  is_logged_in_as: z.boolean(),
  needs_second_reviewer: z.boolean(),
  first_signature: signerSchema.extend({ status: outcomeSchema }).nullable(),
  /** The statuses that fit the findings. `error` always does, and is left out. */
  fitting_statuses: z.array(outcomeSchema),
  conclusion: z.string(),
  findings: z.array(
    z.object({
      /** A called variant has the first, and another method's finding the second. */
      variant_id: z.string().nullable(),
      finding_id: id.nullable(),
      name: z.string(),
      genotype: z.string(),
      classification: z.string(),
      /** What the report names, and the gene's diseases to choose from. */
      disease: z.string(),
      diseases: z.array(z.object({ id: z.string(), name: z.string().nullable() })),
      /** Its confirmation, the doubts about it, and whether it is secondary or withheld. */
      remarks: z.string(),
      /** The comment and conclusions that are printed with it. */
      texts: z.array(z.string()),
    }),
  ),
  /** Open ones first. */
  points: z.array(pointSchema),
  /** The caller had not read the draft before this call. */
  is_unread: z.boolean(),
  /** What others have changed since the caller last read the draft, or have put in one that is unread. */
  changes: z.array(draftChangeSchema),
});
export type DraftCheck = z.output<typeof draftCheckSchema>;
