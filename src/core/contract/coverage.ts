import { z } from 'zod';
import { COVERAGE_ROWS, GAP_REASONS, GENE_REGIONS } from '../analysis/coverage.js';
import { id, listQuery, name, pageOf } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

/** Without `ordering`, rows come as in the result's file. `search` looks in the genes' and targets' names. */
const ofSample = { id, gene: name.optional() };
const byDepth = listQuery(['gene', 'bases', 'mean_dp', 'min_dp', 'percent_at_min_depth']).extend({
  ...ofSample,
  /** Only rows with a base under the panel's depth. */
  incomplete: z.boolean().default(false),
});

export const coverage = {
  genes: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/coverage/genes/',
    summary: "Depth by gene, over the gene's whole span, its exons or its coding bases",
    input: byDepth.extend({ region: z.enum(GENE_REGIONS).default('CDS') }),
    output: pageOf(COVERAGE_ROWS.genes),
  },
  exons: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/coverage/exons/',
    summary: 'Depth by exon, whole or its coding part',
    input: byDepth.extend({ region: COVERAGE_ROWS.exons.shape.region.default('CDS') }),
    output: pageOf(COVERAGE_ROWS.exons),
  },
  targets: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/coverage/targets/',
    summary: "Depth by row of the panel's BED",
    input: byDepth,
    output: pageOf(COVERAGE_ROWS.targets),
  },
  gaps: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/coverage/gaps/',
    summary: 'Where a variant could have been missed, with the known pathogenic variants there',
    input: listQuery(['gene', 'bases', 'mean_dp', 'min_dp', 'pathogenic_count']).extend({
      ...ofSample,
      reason: z.enum(GAP_REASONS).optional(),
    }),
    output: pageOf(COVERAGE_ROWS.gaps),
  },
} as const satisfies EndpointGroup;
