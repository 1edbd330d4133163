import { z } from 'zod';
import { nothing, pageOf } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

const nameOrPath = z.string().min(1).max(4096);

/** A registered reference by name. The home's owner may also give absolute paths on the server's machine. */
export const referenceChoiceSchema = z.object({
  reference: nameOrPath.optional(),
  genes: nameOrPath.optional(),
  clinvar: nameOrPath.optional(),
});
export type ReferenceChoice = z.output<typeof referenceChoiceSchema>;

/** Source → release. */
export const sourceVersionsSchema = z.record(z.string(), z.string());

export const references = {
  list: {
    method: 'GET',
    path: 'references/',
    summary: 'The registered references and the versions of their sources',
    access: EVERYONE,
    input: nothing,
    output: pageOf(z.object({ name: z.string(), assembly: z.string(), sources: sourceVersionsSchema })),
  },
} as const satisfies EndpointGroup;
