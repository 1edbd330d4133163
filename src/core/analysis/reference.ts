import { z } from 'zod';

export const SOURCE_KINDS = ['genes', 'clinvar', 'gnomad_genomes', 'dbsnp', 'omim', 'hgmd', 'sift'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** One file of annotation data. */
export const sourceSchema = z.object({
  kind: z.enum(SOURCE_KINDS),
  path: z.string(),
  /** The publisher's release where the file states one, else the start of its checksum. */
  version: z.string(),
});
export type Source = z.output<typeof sourceSchema>;

/** A genome with the annotation data that goes with it. Paths are on the machine that analyses. */
export const referenceSchema = z.object({
  name: z.string(),
  /** `GRCh38`, or `custom-<checksum>`: any other FASTA is an assembly of its own. */
  assembly: z.string(),
  fasta: z.object({ path: z.string(), sha256: z.string() }),
  sources: z.array(sourceSchema),
});
export type Reference = z.output<typeof referenceSchema>;
