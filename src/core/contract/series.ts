// A patient's samples in order of time, with each variant of any of them counted in all.
import { z } from 'zod';
import type { EndpointGroup } from './endpoint.js';
import { byId, id, moment } from './common.js';
import { ONE_SAMPLE } from './samples.js';

/** `doubtful`: the analysis called it and failed it as an artefact, or as not somatic. `pending`: still being counted. */
export const SERIES_STATES = ['detected', 'doubtful', 'not_detected', 'not_assessed', 'pending'] as const;

const pointSchema = z.object({
  sample_id: id,
  state: z.enum(SERIES_STATES),
  /** The sample's own analysis passed it. One that is detected and not called lies under the calling threshold. */
  is_called: z.boolean(),
  allele_depth: z.int().nullable(),
  read_depth: z.int().nullable(),
  ab: z.number().nullable(),
  /** The least fraction that would be detected 19 times in 20. Null where the reads were not counted. */
  limit: z.number().nullable(),
});
export type SeriesPoint = z.output<typeof pointSchema>;

export const seriesSchema = z.object({
  /** The earliest first. `date` is that of collection, else of receipt, else the day on which the sample was created. */
  samples: z.array(
    z.object({
      id,
      name: z.string(),
      date: z.iso.date(),
      material: z.string().nullable(),
      /** When its reads were removed, so that nothing new can be counted in it. */
      reads_removed: moment.optional(),
    }),
  ),
  variants: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      /** The samples whose reports include it. */
      reported_in: z.array(id),
      /** One for each of `samples`. */
      points: z.array(pointSchema),
    }),
  ),
  /** Variants that no report includes and that did not fit in the table. */
  left_out: z.int(),
});
export type Series = z.output<typeof seriesSchema>;
export type SeriesVariant = Series['variants'][number];

export const isCounting = ({ variants }: Series): boolean =>
  variants.some(({ points }) => points.some(({ state }) => state === 'pending'));

export const series = {
  get: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/series/',
    summary: "The analysed tumour samples of this sample's patient, and their variants over time",
    input: byId,
    output: seriesSchema,
  },
} as const satisfies EndpointGroup;
