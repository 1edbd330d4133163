import { z } from 'zod';
import { byId, id, listQuery, name, nothing, pageOf, shortText } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

const termIds = z.array(z.string().regex(/^HP:\d{7}$/, 'review:phenotype.badTerm')).max(200);

export const phenotypeSchema = z.object({
  id,
  name: z.string(),
  /** A term's `name` is null where no ontology is loaded, or it lacks the term. */
  terms: z.array(z.object({ id: z.string(), name: z.string().nullable() })),
  /** Among the samples that the caller may see. */
  samples_count: z.int(),
});
export type Phenotype = z.output<typeof phenotypeSchema>;

export const hpoTermSchema = z.object({ id: z.string(), name: z.string(), synonyms: z.array(z.string()) });
export type HpoTerm = z.output<typeof hpoTermSchema>;

const ONE_PHENOTYPE = { access: EVERYONE, notFound: 'review:phenotype.notFound' } as const;

export const phenotypes = {
  list: {
    method: 'GET',
    path: 'projects/phenotypes/',
    summary:
      "The phenotypes of the caller, their organization and their samples. `search` looks in their names and their terms' ids",
    access: EVERYONE,
    input: listQuery(['id', 'name', 'samples_count']),
    output: pageOf(phenotypeSchema),
  },
  create: {
    method: 'POST',
    path: 'projects/phenotypes/',
    summary: 'Add a phenotype, linked to HPO terms',
    access: EVERYONE,
    input: z.object({ name, terms: termIds.default([]) }),
    output: phenotypeSchema,
  },
  update: {
    ...ONE_PHENOTYPE,
    method: 'PATCH',
    path: 'projects/phenotypes/{id}/',
    summary: 'Rename a phenotype, or link it to other terms. Closed samples keep it as it was',
    repeatable: true,
    input: byId.extend({ name: name.optional(), terms: termIds.optional(), ...wasField }),
    output: phenotypeSchema,
  },
  remove: {
    ...ONE_PHENOTYPE,
    method: 'DELETE',
    path: 'projects/phenotypes/{id}/',
    summary: 'Delete a phenotype. One that open samples have needs `detach`; closed samples keep it',
    input: byId.extend({ detach: z.boolean().default(false) }),
    output: nothing,
  },
  terms: {
    method: 'GET',
    path: 'projects/hpo-terms/',
    summary: 'The best 30 HPO terms for an id, a name or a synonym',
    access: EVERYONE,
    input: z.object({ search: shortText.default('') }),
    /** `is_loaded` is false where no registered reference has the source `hpo_terms`. */
    output: pageOf(hpoTermSchema).extend({ is_loaded: z.boolean() }),
  },
} as const satisfies EndpointGroup;
