import { z } from 'zod';
import { formatFraction, formatNumber } from '../format/values.js';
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

export const hotspotLabel = ({ name, chrom, start }: Hotspot): string => name ?? `${chrom}:${start}`;

/** A hotspot as one more line among a sample's figures. */
export function describeLimit(hotspot: Hotspot, language: Language): { label: string; text: string } {
  const t = translator(language);
  const limit = formatFraction(hotspot.detection_limit, language);
  return {
    label: t('umi:qc.limitAt', { hotspot: hotspotLabel(hotspot) }),
    text: t('umi:qc.limitWithDepth', { limit, depth: formatNumber(hotspot.depth, language) }),
  };
}
