import { z } from 'zod';

/** As the column `inheritance` has them. A semidominant disease is both `AD` and `AR`. */
export const INHERITANCE_MODES = ['AD', 'AR', 'XLD', 'XLR', 'XL', 'YL', 'MT'] as const;
export type InheritanceMode = (typeof INHERITANCE_MODES)[number];

/** How well a gene is tied to a disease, best first. `listed` is a catalogue's entry, which nobody has graded. */
export const LINK_STRENGTHS = [
  'definitive',
  'strong',
  'moderate',
  'listed',
  'limited',
  'no_known',
  'disputed',
  'refuted',
] as const;
export type LinkStrength = (typeof LINK_STRENGTHS)[number];

const isAtLeast = (least: LinkStrength) => (link: { strength: LinkStrength }) =>
  LINK_STRENGTHS.indexOf(link.strength) <= LINK_STRENGTHS.indexOf(least);

/** Some evidence speaks for the link. A disputed or refuted one is shown, and never counts. */
export const isSupported = isAtLeast('limited');
/** Enough for a diagnosis. */
export const isEstablished = isAtLeast('listed');

export const diseaseClaimSchema = z.object({
  /** `ClinGen`, `GenCC`, `OMIM` or `HPO`. */
  source: z.string(),
  /** The expert panel or GenCC's submitter. */
  submitter: z.string().nullable(),
  strength: z.enum(LINK_STRENGTHS),
  inheritance: z.array(z.enum(INHERITANCE_MODES)),
  date: z.string().nullable(),
  url: z.string().nullable(),
});
export type DiseaseClaim = z.output<typeof diseaseClaimSchema>;

export const geneDiseaseSchema = z.object({
  /** MONDO's where a source gives it, else OMIM's or Orphanet's. */
  id: z.string(),
  /** Every id by which the sources know it. */
  ids: z.array(z.string()),
  /** Null where only HPO's gene files have it, which name no disease. */
  name: z.string().nullable(),
  inheritance: z.array(z.enum(INHERITANCE_MODES)),
  strength: z.enum(LINK_STRENGTHS),
  /** The one that decides the strength comes first. */
  claims: z.array(diseaseClaimSchema),
});
export type GeneDisease = z.output<typeof geneDiseaseSchema>;

/** The diseases to go by: the established ones, or failing those, the ones with limited evidence. */
export function leadingDiseases(diseases: GeneDisease[]): GeneDisease[] {
  return diseases.filter(diseases.some(isEstablished) ? isEstablished : isSupported);
}
