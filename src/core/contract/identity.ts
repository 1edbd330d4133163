import { z } from 'zod';
import { FINDING_KINDS, samplePairSchema } from '../analysis/relations.js';
import { byId, id, shortText } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

const named = z.object({ id, name: z.string() });

export const identityFindingSchema = z.object({
  kind: z.enum(FINDING_KINDS),
  sample: named,
  /** Null for a finding about one sample. */
  other: named.nullable(),
  /** Null for a finding that rests on sex and not on genotypes. */
  pair: samplePairSchema.nullable(),
  detail: z.string(),
});
export type IdentityFinding = z.output<typeof identityFindingSchema>;

export const identity = {
  check: {
    method: 'GET',
    path: 'projects/projects/{id}/identity/',
    summary: "Swapped, duplicated and related samples among a project's, by their genotypes and sex",
    access: EVERYONE,
    notFound: 'core:notFound.project',
    /** With `sample_id` or `run`, only those samples are checked, each against the whole project. */
    input: byId.extend({ sample_id: id.optional(), run: shortText.optional() }),
    output: z.object({
      samples: z.int(),
      pairs: z.int(),
      /** Pairs with too few SNVs in common to say anything. No finding about them is not a clean bill. */
      undecided_pairs: z.int(),
      findings: z.array(identityFindingSchema),
    }),
  },
} as const satisfies EndpointGroup;
