import { z } from 'zod';
import { byId, name } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

const FILE = { ...ONE_SAMPLE, method: 'GET', output: 'file', auditAs: 'opened' } as const;

/** What a genome browser needs beside the reads, which are the result's files `reads.bam` and `reads.bam.bai`. */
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
} as const satisfies EndpointGroup;
