import { z } from 'zod';
import { MUTATION_TYPES } from '../analysis/kinds.js';
import { FILTER_LIMITS } from '../filter/tree.js';
import { byId, id, name, nothing, pageOf } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

const fields = z.object({
  name,
  type_vc: z.enum(MUTATION_TYPES),
  filter: z.string().max(FILTER_LIMITS.characters),
  ordering: z.array(name).max(5),
  public: z.boolean(),
});

export const presetSchema = fields.extend({
  /** A built-in preset has a `slug` and a `description` in place of an `id`. */
  id: id.nullable(),
  slug: z.string().nullable(),
  description: z.string(),
  can_edit: z.boolean(),
});
export type Preset = z.output<typeof presetSchema>;

const ONE_PRESET = { access: EVERYONE, notFound: 'review:preset.notFound' } as const;

export const presets = {
  list: {
    method: 'GET',
    path: 'projects/filter-presets/',
    summary: "The built-in filter presets, then the caller's and the public ones",
    access: EVERYONE,
    input: z.object({ type_vc: z.enum(MUTATION_TYPES).optional() }),
    output: pageOf(presetSchema),
  },
  create: {
    method: 'POST',
    path: 'projects/filter-presets/',
    summary: 'Save a filter as a preset',
    access: EVERYONE,
    input: fields.extend({ ordering: fields.shape.ordering.default([]), public: z.boolean().default(false) }),
    output: presetSchema,
  },
  update: {
    ...ONE_PRESET,
    method: 'PATCH',
    path: 'projects/filter-presets/{id}/',
    summary: 'Edit a preset',
    repeatable: true,
    input: fields.partial().extend({ id, ...wasField }),
    output: presetSchema,
  },
  remove: {
    ...ONE_PRESET,
    method: 'DELETE',
    path: 'projects/filter-presets/{id}/',
    summary: 'Delete a preset',
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
