import { z } from 'zod';
import { FILTER_LIMITS } from '../filter/tree.js';
import { byId, id, ids, listQuery, moment, name, nothing, pageOf } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { taskSchema } from './jobs.js';

export const EXPORT_CONTENTS = ['samples', 'variants', 'vcf', 'reports'] as const;
export type ExportContent = (typeof EXPORT_CONTENTS)[number];

export const EXPORT_FORMATS = ['tsv', 'csv', 'xlsx', 'zip'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_DAYS = 7;

export const exportSchema = z.object({
  id,
  name: z.string(),
  content: z.enum(EXPORT_CONTENTS),
  created: moment,
  status: z.enum(['created', 'running', 'done', 'error']),
  /** Where the file is, once it is done. It needs the same login as any other call. */
  url: z.string().nullable(),
  size: z.int().nullable(),
  task: taskSchema,
});
export type Export = z.output<typeof exportSchema>;

export const exportJobs = {
  list: {
    method: 'GET',
    path: 'files/exports/',
    summary: "The caller's exports",
    access: EVERYONE,
    input: listQuery(['id', 'name', 'created']),
    output: pageOf(exportSchema),
  },
  get: {
    method: 'GET',
    path: 'files/exports/{id}/',
    summary: 'One export',
    access: EVERYONE,
    input: byId,
    output: exportSchema,
  },
  create: {
    method: 'POST',
    path: 'files/exports/',
    summary: 'Export samples, or all the analysed samples of projects',
    access: EVERYONE,
    auditAs: 'exported',
    input: z.object({
      content: z.enum(EXPORT_CONTENTS),
      sample_ids: ids.optional(),
      project_ids: ids.optional(),
      /** A table is TSV by default; as `zip`, it has a TSV for each sample. VCFs and reports are a ZIP, or one sample's file. */
      format: z.enum(EXPORT_FORMATS).optional(),
      /** These two are for variants. */
      filter: z.string().max(FILTER_LIMITS.characters).optional(),
      columns: z.array(name).min(1).max(500).optional(),
    }),
    output: exportSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'files/exports/{id}/',
    summary: 'Delete an export',
    access: EVERYONE,
    input: byId,
    output: nothing,
  },
  download: {
    method: 'GET',
    path: 'files/exports/{id}/download/',
    summary: "An export's file, for its author while they can see every sample in it",
    access: EVERYONE,
    input: byId,
    output: 'file',
  },
} as const satisfies EndpointGroup;
