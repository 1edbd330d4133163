import { z } from 'zod';

/** How a panel's reads are prepared before alignment. */
export const preprocessingSchema = z.object({
  trim: z.boolean().default(true),
});
export type Preprocessing = z.output<typeof preprocessingSchema>;
