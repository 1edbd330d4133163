import { z } from 'zod';
import { biomarkerSettingsSchema } from '../analysis/biomarkers.js';
import { ANALYSIS_METHODS, MUTATION_TYPES, PROFILES } from '../analysis/kinds.js';
import { preprocessingSchema } from '../analysis/preprocessing.js';
import { qcThresholdsSchema } from '../analysis/qc.js';
import { byId, id, listQuery, moment, name, nothing, pageOf, percent, shortText } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, STAFF, type EndpointGroup } from './endpoint.js';
import { attachmentSchema } from './files.js';
import { interpretationSettingsSchema } from './interpretation.js';

const AMOUNT_KEYS = ['threads', 'memory_mb', 'time_minutes'] as const;
/** The last two count only under Slurm. */
export const RESOURCE_KEYS = [...AMOUNT_KEYS, 'partition'] as const;

/** One Slurm partition, or several joined by commas. */
export const partitionName = z.string().regex(/^\w[\w.,-]{0,99}$/, 'core:validation.partition');

const resources = z
  .array(
    z.discriminatedUnion('key', [
      z.object({ key: z.enum(AMOUNT_KEYS), value: z.coerce.number<number | string>().int().min(1).max(1e8) }),
      z.object({ key: z.literal('partition'), value: partitionName }),
    ]),
  )
  .refine(
    (pairs) => new Set(pairs.map(({ key }) => key)).size === pairs.length,
    'core:validation.repeatedKey',
  );

/** How a panel is analysed. An analysis keeps a copy, so a later edit never changes a result. */
export const panelSettingsSchema = z.object({
  mutation_types: z.array(z.enum(MUTATION_TYPES)).min(1, 'core:validation.mutationType').default(['germ']),
  analysis_method: z.enum(ANALYSIS_METHODS).default('zond'),
  /** The pipeline profile. */
  image_id: z.enum(PROFILES).default('standard'),
  /** What each analysis takes: its cores, and the memory that must be free of other jobs. */
  extra_vm_metadata_keys: resources.default([]),
  /** Index read files in each read set. */
  files_count: z.int().min(0).max(2).default(0),
  preprocessing: preprocessingSchema.prefault({}),
  callers: z.array(name).max(10).default([]),
  gene_list: z.array(name).max(30_000).default([]),
  transcripts: z.array(name).max(30_000).default([]),
  /** The report's title, and the name of the test under it. */
  report_name: shortText.default(''),
  research_type: shortText.default(''),
  /** Whether the report prints the conclusions on its findings. */
  variants_clinical_interpretation: z.boolean().default(true),
  /** Two people must sign the report. */
  second_reviewer: z.boolean().default(false),
  min_depth: z.int().min(1).max(100_000).default(20),
  ...qcThresholdsSchema.shape,
  ...interpretationSettingsSchema.shape,
  ...biomarkerSettingsSchema.shape,
});
export type PanelSettings = z.output<typeof panelSettingsSchema>;

/** Each is the id of an attachment. */
const panelFiles = {
  BEDFile: id,
  primers_BEDFile: id.nullable().default(null),
  hotspots_BEDFile: id.nullable().default(null),
};

export const panelSchema = panelSettingsSchema.extend({
  id,
  name: z.string(),
  slug: z.string(),
  BEDFile: attachmentSchema,
  primers_BEDFile: attachmentSchema.nullable(),
  hotspots_BEDFile: attachmentSchema.nullable(),
  regions: z.int(),
  bases: z.int(),
  /** In percent. */
  discount: z.number(),
  limited_access: z.boolean(),
  /** Who may use a limited panel. Only staff are told. */
  users: z.array(id),
  created: moment,
});
export type Panel = z.output<typeof panelSchema>;

const wholePanel = panelSettingsSchema.extend({
  name,
  slug: name.regex(/^[\w-]+$/, 'core:validation.slug'),
  ...panelFiles,
  discount: percent.default(0),
  limited_access: z.boolean().default(false),
  users: z.array(id).max(10_000).default([]),
});

export type WholePanel = z.output<typeof wholePanel>;

type EditShape = {
  [Name in keyof WholePanel]-?: z.ZodOptional<
    z.ZodType<
      undefined extends WholePanel[Name] ? WholePanel[Name] | null : WholePanel[Name],
      z.input<typeof wholePanel>[Name] | (undefined extends WholePanel[Name] ? null : never)
    >
  >;
};

/** A field that is left out stays as it is, so none has a default. Null takes away a limit that a panel may lack. */
const panelEdits = Object.fromEntries(
  Object.entries<z.ZodType>(wholePanel.shape).map(([field, schema]) => {
    if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
      return [field, z.optional(schema.unwrap())];
    return [field, z.optional(schema instanceof z.ZodOptional ? z.nullable(schema.unwrap()) : schema)];
  }),
) as unknown as EditShape;

/** A panel as an edit names it: its files by their ids. */
export function panelFields(panel: Panel): WholePanel {
  return {
    ...panel,
    BEDFile: panel.BEDFile.id,
    primers_BEDFile: panel.primers_BEDFile?.id ?? null,
    hotspots_BEDFile: panel.hotspots_BEDFile?.id ?? null,
  };
}

export const panels = {
  list: {
    method: 'GET',
    path: 'panels/panels/',
    summary: 'The panels that the caller may use',
    access: EVERYONE,
    input: listQuery(['id', 'name', 'created']),
    output: pageOf(panelSchema),
  },
  get: {
    method: 'GET',
    path: 'panels/panels/{id}/',
    summary: 'One panel',
    access: EVERYONE,
    input: byId,
    output: panelSchema,
  },
  create: {
    method: 'POST',
    path: 'panels/panels/',
    summary: 'Create a panel',
    access: STAFF,
    input: wholePanel,
    output: panelSchema,
  },
  update: {
    method: 'PUT',
    path: 'panels/panels/{id}/',
    summary: 'Replace a panel. Analyses keep the one that they ran with',
    access: STAFF,
    repeatable: true,
    input: wholePanel.extend({ id }),
    output: panelSchema,
  },
  edit: {
    method: 'PATCH',
    path: 'panels/panels/{id}/',
    summary: 'Change some fields of a panel. Analyses keep the one that they ran with',
    access: STAFF,
    repeatable: true,
    input: z.object({ id, ...panelEdits, ...wasField }),
    output: panelSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'panels/panels/{id}/',
    summary: 'Delete a panel. Results stay, and its projects need another before their next analysis',
    access: STAFF,
    input: byId,
    output: nothing,
  },
  fromBed: {
    method: 'POST',
    path: 'panels/from-bed/',
    summary: "Find or make the caller's private panel for a BED file and these settings",
    access: EVERYONE,
    repeatable: true,
    input: panelSettingsSchema.extend(panelFiles),
    output: panelSchema,
  },
} as const satisfies EndpointGroup;
