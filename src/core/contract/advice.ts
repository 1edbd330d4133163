// What a report tells the doctor to do next.
import { z } from 'zod';
import { longText, nothing, pageOf } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, STAFF, type EndpointGroup } from './endpoint.js';

/** In the order in which they are printed. Each is named by `advice:when.<name>`, and worded by `advice:text.<name>`. */
export const SITUATIONS = [
  'positive',
  'dominant',
  'de_novo',
  'recessive',
  'also_dominant',
  'one_allele',
  'x_linked',
  'mitochondrial',
  'uncertain',
  'negative',
  'familial_absent',
  'carrier',
  'secondary',
  'tumour_positive',
  'tumour_negative',
  'inherited_in_tumour',
  'unconfirmed',
  'unassessed',
  'failed',
] as const;
export type Situation = (typeof SITUATIONS)[number];

export const adviceSchema = z.object({
  situation: z.enum(SITUATIONS),
  /** When it is printed, in words. */
  when: z.string(),
  en: z.string(),
  ru: z.string(),
  /** The laboratory has written either text. */
  is_own: z.boolean(),
});
export type Advice = z.output<typeof adviceSchema>;

const wording = longText.nullable().optional();

export const advice = {
  list: {
    method: 'GET',
    path: 'reports/advice/',
    summary: 'The next steps that reports print, for each situation',
    access: EVERYONE,
    input: nothing,
    output: pageOf(adviceSchema),
  },
  update: {
    method: 'PATCH',
    path: 'reports/advice/{situation}/',
    summary:
      "Reword a next step. Null brings back Varya's wording, and an empty text prints nothing. Signed reports stay as they are",
    access: STAFF,
    repeatable: true,
    input: z.object({ situation: z.enum(SITUATIONS), en: wording, ru: wording, ...wasField }),
    output: adviceSchema,
  },
} as const satisfies EndpointGroup;
