import { z } from 'zod';
import { byId, name } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

const FILE = { ...ONE_SAMPLE, method: 'GET', output: 'file', auditAs: 'opened' } as const;

/** What a genome browser needs. */
export const browser = {
  sequence: {
    ...FILE,
    path: 'samples/samples/{id}/browser/reference/',
    summary: "The sample's genome as a plain FASTA, however it is stored. It honours the Range header",
    input: byId,
  },
  index: {
    ...FILE,
    path: 'samples/samples/{id}/browser/reference-index/',
    summary: "That FASTA's index",
    input: byId,
  },
  genes: {
    ...FILE,
    path: 'samples/samples/{id}/browser/genes/',
    summary: "One contig's main transcripts as a BED, with a further one if it is named",
    input: z.object({ ...byId.shape, chrom: name, transcript: name.optional() }),
  },
  reads: {
    ...FILE,
    path: 'samples/samples/{id}/browser/reads/',
    summary:
      'The aligned reads in a 0-based window, as an htsget ticket that holds a BAM. With no contig, the header alone',
    input: z.object({
      ...byId.shape,
      referenceName: z
        .string()
        .regex(/^[!-~]{1,255}$/)
        .optional(),
      start: z.int().default(0),
      end: z.int().min(0).default(0),
      format: z.literal('BAM').optional(),
      class: z.literal('header').optional(),
    }),
  },
} as const satisfies EndpointGroup;
