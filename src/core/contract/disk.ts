// What projects take up in the storage, and how long their reads are kept. Sizes are in bytes.
import { z } from 'zod';
import { id, listQuery, nothing, pageOf } from './common.js';
import { wasField } from './edits.js';
import { ADMINS, EVERYONE, type EndpointGroup } from './endpoint.js';

export const MAX_KEPT_DAYS = 36_500;
const days = z.int().min(1).max(MAX_KEPT_DAYS);

export const DISK_PARTS = ['upload_size', 'alignment_size', 'result_size', 'size'] as const;

const sizesSchema = z.object({
  /** The FASTQ, BAM, CRAM and VCF files that samples came from. A linked file takes no room. */
  upload_size: z.int(),
  alignment_size: z.int(),
  /** Calls, variants, quality and coverage. */
  result_size: z.int(),
  /** All three. */
  size: z.int(),
});

const projectUseSchema = z.object({ id, name: z.string(), ...sizesSchema.shape });
export type ProjectUse = z.output<typeof projectUseSchema>;

/** The days that a closed case's reads are kept. Null is for ever. */
const retentionSchema = z.object({ days: days.nullable() });

const previewSchema = z.object({
  /** Those that would lose reads now, and how much. */
  samples: z.int(),
  upload_size: z.int(),
  alignment_size: z.int(),
  /** Closed long enough ago, and kept for an open case or a running task. */
  held_samples: z.int(),
  /** Results whose sizes are not in the sums yet. */
  unmeasured: z.int(),
});
export type RetentionPreview = z.output<typeof previewSchema>;

export const disk = {
  usage: {
    method: 'GET',
    path: 'disk/usage/',
    summary: "Each project's use of the storage, its samples in the trash included",
    access: EVERYONE,
    input: listQuery(['id', 'name', ...DISK_PARTS]),
    output: pageOf(projectUseSchema).extend({
      /** Of all that are listed. A file of two projects counts in each. */
      total: sizesSchema,
      /** Results whose sizes are not in the sums yet. */
      unmeasured: z.int(),
    }),
  },
  retention: {
    method: 'GET',
    path: 'disk/retention/',
    summary: 'How long the reads of closed cases are kept',
    access: EVERYONE,
    input: nothing,
    output: retentionSchema,
  },
  previewRetention: {
    method: 'GET',
    path: 'disk/retention/preview/',
    summary: 'What keeping reads for so many days would remove now. It changes nothing',
    access: ADMINS,
    input: z.object({ days }),
    output: previewSchema,
  },
  setRetention: {
    method: 'PATCH',
    path: 'disk/retention/',
    summary: 'Set how long the reads of closed cases are kept. Older ones are removed within an hour',
    access: ADMINS,
    repeatable: true,
    input: retentionSchema.partial().extend(wasField),
    output: retentionSchema,
  },
} as const satisfies EndpointGroup;
