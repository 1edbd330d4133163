import type { Reference } from '../../core/analysis/reference.js';
import { Annotator } from '../../genomics/annotation/annotator.js';
import type { SiteCounts } from '../../genomics/quality/allele-counts.js';

/** Adds gnomAD's frequency to the sites that it lists, if the reference has gnomAD. */
export async function withFrequencies(
  sites: SiteCounts[],
  reference: Reference,
  home: string,
): Promise<SiteCounts[]> {
  const sources = reference.sources.filter(
    ({ kind }) => kind === 'gnomad_genomes' || kind === 'gnomad_exomes',
  );
  if (sources.length === 0) return sites;
  const annotator = await Annotator.open({ ...reference, sources }, { home });
  const annotated = await annotator.annotate(sites).finally(() => annotator.close());
  return annotated.map(({ row }, index) => ({
    ...sites[index]!,
    frequency: row.gnomad_g_af ?? row.gnomad_e_af,
  }));
}
