// A sample's own calls around the variants that it is asked about.
import { type AnswerGround, type VariantAnswer } from '../../../core/contract/cascade.js';
import { ZYGOSITIES } from '../../../core/variants/columns.js';
import { type Allele, type PlacedRow, canonicalContig } from '../../../core/variants/variant.js';
import type { Services } from '../../platform/services.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { VariantView } from '../../results/variants/variant-view.js';

export type Reading = Pick<VariantAnswer, 'ground'> &
  Partial<Pick<VariantAnswer, 'zygosity' | 'allele_depth' | 'read_depth' | 'limit'>> & { call?: PlacedRow };

type NearCall = PlacedRow & { mosaic_level: number | null };

/** Whatever their filter status, the passing ones first. `margin` is in bases. */
export async function callsAround(
  services: Pick<Services, 'storage' | 'variants'>,
  result: AnalysedSample,
  { chrom, pos, ref, end }: Allele,
  margin: number,
): Promise<NearCall[]> {
  const parameters = new Parameters();
  const view = await VariantView.open(services, result, []);
  const columns = ['kind', 'genes', 'gene_parts', 'mosaic_level', 'repeat_verdict', 'biomarker'];
  const query = `select * exclude (transcripts, evidence) from ${view.rows(columns)}
    where contig = ${parameters.add(canonicalContig(chrom))} and pos <= ${(end ?? pos + ref.length - 1) + margin}
      and coalesce("end", pos + length(ref) - 1) >= ${pos - margin}
    order by coalesce("filter", 'PASS') != 'PASS', ordinal`;
  return services.variants.use((duckDb) => duckDb.rows<NearCall>(query, parameters));
}

export function byCall(ground: AnswerGround, call: PlacedRow): Reading {
  const { hz, allele_depth, read_depth } = call;
  const zygosity = ground === 'low_level' ? undefined : ZYGOSITIES.find((each) => each === hz);
  return { ground, call, zygosity, allele_depth, read_depth };
}
