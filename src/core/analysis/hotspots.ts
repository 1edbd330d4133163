import { z } from 'zod';
import { EMPTY_VALUE, formatNumber } from '../format/values.js';
import type { Language } from '../i18n/languages.js';
import { translator } from '../i18n/translate.js';

/** What a somatic analysis could see at one of the panel's hotspots. `start` and `end` are 1-based and included. */
export const hotspotSchema = z.object({
  name: z.string().nullable(),
  chrom: z.string(),
  start: z.number(),
  end: z.number(),
  /** Usable molecules at its worst base. */
  depth: z.number(),
  /** The least allele fraction at which an SNV passes 19 times in 20. Null if no fraction would. */
  detection_limit: z.number().nullable(),
  /** The keys of the calls that touch it, by whether they pass. */
  passed: z.array(z.string()),
  filtered: z.array(z.string()),
});
export type Hotspot = z.output<typeof hotspotSchema>;

/** A fraction as a percentage, with a second decimal under 1%, where UMIs bring a limit. */
export function formatDetectionLimit(limit: number | null, language: Language): string {
  return limit === null ? EMPTY_VALUE : `${formatNumber(100 * limit, language, limit < 0.01 ? 2 : 1)}%`;
}

export const hotspotLabel = ({ name, chrom, start }: Hotspot): string => name ?? `${chrom}:${start}`;

/** A hotspot as one more line among a sample's figures. */
export function describeLimit(hotspot: Hotspot, language: Language): { label: string; text: string } {
  const t = translator(language);
  const limit = formatDetectionLimit(hotspot.detection_limit, language);
  return {
    label: t('umi:qc.limitAt', { hotspot: hotspotLabel(hotspot) }),
    text: t('umi:qc.limitWithDepth', { limit, depth: formatNumber(hotspot.depth, language) }),
  };
}
