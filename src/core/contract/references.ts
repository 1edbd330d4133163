import { z } from 'zod';
import { nothing, pageOf, id, moment } from './common.js';
import { EVERYONE, type EndpointGroup, ADMINS } from './endpoint.js';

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

/** The step of a fetch that builds the aligner's index. */
export const ALIGNER_INDEX_PART = 'bwa_index';

const referenceName = z.string().min(1).max(64);
const partNames = z.array(z.string().min(1).max(64)).max(64);

export const fetchRequestSchema = z.object({
  /** `GRCh38`, `GRCh37`, or a registered reference of one of them. */
  name: referenceName,
  only: partNames.optional(),
  skip: partNames.optional(),
  /** Takes only new releases of what was downloaded before. */
  update: z.boolean().optional(),
  /** Adds regions to the frequencies, and leaves every other part as it is. */
  frequencies_only: z.boolean().optional(),
  /** Where to have frequencies for. By default the panels; with none and no frequencies yet, the exons. */
  regions: z.enum(['panels', 'exons', 'all']).optional(),
});
export type FetchRequest = z.output<typeof fetchRequestSchema>;

const fetchPlanSchema = z.object({
  name: z.string(),
  parts: z.array(
    z.object({
      part: z.string(),
      download_bytes: z.number(),
      /** Null for a part that is downloaded whole. The size of any other is an estimate. */
      regions: z.enum(['targets', 'exons', 'all']).nullable(),
    }),
  ),
  current: z.array(z.string()),
  unavailable: z.array(z.object({ part: z.string(), detail: z.string() })),
  download_bytes: z.number(),
  disk_bytes: z.number(),
  free_bytes: z.number(),
  memory_bytes: z.number(),
  /** At 100 Mbit/s. */
  seconds: z.number(),
});
export type FetchPlan = z.output<typeof fetchPlanSchema>;

const partStateSchema = z.enum(['waiting', 'running', 'done', 'failed']);
export type PartState = z.output<typeof partStateSchema>;

const fetchProgressSchema = z.object({
  name: z.string(),
  state: z.enum(['waiting', 'running', 'done', 'failed', 'stopped']),
  started: moment,
  /** Null unless it is under way as a job of the server, which can be cancelled. */
  task_id: id.nullable(),
  detail: z.string().nullable(),
  /** Sent again, it goes on from where this one stopped. Null for one that a command made for a BED. */
  request: fetchRequestSchema.nullable(),
  parts: z.array(
    z.object({
      part: z.string(),
      state: partStateSchema,
      download_bytes: z.number(),
      received_bytes: z.number(),
      detail: z.string().nullable(),
    }),
  ),
});
export type FetchProgress = z.output<typeof fetchProgressSchema>;

export const isUnderWay = ({ state }: Pick<FetchProgress, 'state'>): boolean =>
  state === 'waiting' || state === 'running';

const referenceStatusSchema = z.object({
  name: z.string(),
  /** Null while it cannot be used, and `problem` says why. */
  assembly: z.string().nullable(),
  problem: z.string().nullable(),
  /** Its chrM is hg19's own and not the rCRS, so mitochondrial variants are not annotated. */
  has_hg19_chrm: z.boolean(),
  /** It is of a build that can be fetched. The last two lists are empty for any other. */
  is_fetchable: z.boolean(),
  parts: z.array(
    z.object({ part: z.string(), version: z.string(), is_downloaded: z.boolean(), is_cut: z.boolean() }),
  ),
  /** Those that a default fetch installs and it lacks, apart from the frequencies. */
  missing_parts: z.array(z.string()),
  has_frequencies: z.boolean(),
  /** The panels with targets for which no frequencies are installed. */
  uncovered_panels: z.array(
    z.object({ id, slug: z.string(), name: z.string(), bases: z.number(), uncovered_bases: z.number() }),
  ),
});
export type ReferenceStatus = z.output<typeof referenceStatusSchema>;

/** The publishers are asked nothing unbidden, not even a size, for a reference that a laboratory made of its own files. */
export const wasDownloaded = ({ parts }: ReferenceStatus): boolean =>
  parts.some((part) => part.is_downloaded);

export const references = {
  list: {
    method: 'GET',
    path: 'references/',
    summary: 'The registered references and the versions of their sources',
    access: EVERYONE,
    input: nothing,
    output: pageOf(z.object({ name: z.string(), assembly: z.string(), sources: sourceVersionsSchema })),
  },
  status: {
    method: 'GET',
    path: 'references/status/',
    summary:
      'Each reference with its parts, those that it lacks, and the panels that its frequencies do not cover',
    access: EVERYONE,
    input: nothing,
    output: pageOf(referenceStatusSchema),
  },
  fetches: {
    method: 'GET',
    path: 'references/fetches/',
    summary: 'The latest download of each reference, with the progress of each part',
    access: EVERYONE,
    input: nothing,
    output: pageOf(fetchProgressSchema),
  },
  plan: {
    method: 'POST',
    path: 'references/plan/',
    summary: 'Ask the publishers what a download would take',
    access: ADMINS,
    input: fetchRequestSchema,
    output: fetchPlanSchema,
    isUnaudited: true,
  },
  fetch: {
    method: 'POST',
    path: 'references/fetches/',
    summary: 'Start a download, or go on with one that stopped',
    access: ADMINS,
    input: fetchRequestSchema,
    output: fetchProgressSchema,
  },
  cancelFetch: {
    method: 'POST',
    path: 'references/fetches/cancel/',
    summary: 'Stop a download. What has arrived stays',
    access: ADMINS,
    input: z.object({ name: referenceName }),
    output: nothing,
  },
  remove: {
    method: 'POST',
    path: 'references/remove/',
    summary: 'Remove some parts of a reference, or with none named, all of it',
    access: ADMINS,
    input: z.object({ name: referenceName, parts: partNames.default([]) }),
    output: nothing,
  },
  panelBeds: {
    method: 'POST',
    path: 'local/panel-beds/',
    summary: "Write the panels' targets into the home, for a download that a command runs",
    access: 'homeOwner',
    input: z.object({ name: referenceName }),
    output: z.object({ paths: z.array(z.string()) }),
    isUnaudited: true,
  },
  catchUp: {
    method: 'POST',
    path: 'local/catch-up/',
    summary: 'Annotate again, now, the open samples that waited for a part which has arrived',
    access: 'homeOwner',
    input: nothing,
    output: z.object({ count: z.int() }),
    isUnaudited: true,
  },
} as const satisfies EndpointGroup;
