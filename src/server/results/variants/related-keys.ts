// The keys under which a catalogue may know a stored variant besides its own: of its parts, and of it with its neighbours.
import type { Reference } from '../../../core/analysis/reference.js';
import { variantKey } from '../../../core/variants/variant.js';
import { openGenome } from '../../../genomics/genome.js';
import { JOINED_GAP_BASES, joinedAlleles, partsOf, type PhasedAllele } from '../../../genomics/haplotype.js';
import { matchesGenome } from '../../../genomics/normalise.js';
import type { Services } from '../../platform/services.js';

export interface RelatedKey {
  /** The stored variant's. */
  id: string;
  other: string;
  is_part: boolean;
}

interface Search {
  /** SQL for a result's rows. */
  stored: string;
  /** Asked for only if some variant can have another key. */
  reference(): Promise<Reference>;
  /** Only these other keys. */
  wanted?: string[];
  signal?: AbortSignal;
}

/** Longer than any allele that is taken apart, and than the shift of one in a repeat usually is. */
const STRETCH_BASES = 512;

/** Each key's stretch of its contig, with the one before and the one after. */
function stretchesOf(keys: string[]): { contig: string; stretch: number }[] {
  return keys.flatMap((key) => {
    const [, contig, pos] = /^(.+)-(\d+)-[A-Z]+-[A-Z]+$/.exec(key) ?? [];
    const own = Math.floor(Number(pos) / STRETCH_BASES);
    return contig ? [own - 1, own, own + 1].map((stretch) => ({ contig, stretch })) : [];
  });
}

export async function relatedKeys(
  { variants, config }: Pick<Services, 'variants' | 'config'>,
  { stored, reference, wanted, signal }: Search,
): Promise<RelatedKey[]> {
  const near = `semi join near on near.contig = calls.contig and near.stretch = calls.pos // ${STRETCH_BASES}`;
  const query = `
    select id, chrom, pos, ref, alt, hz, phase from ${stored} calls ${wanted ? near : ''}
    window along as (partition by calls.contig order by ordinal)
    qualify (length(ref || alt) > 2 and ref[1] != alt[1])
      or lead(pos) over along - pos - length(ref) <= ${JOINED_GAP_BASES}
      or pos - max(pos + length(ref)) over (along rows between unbounded preceding and 1 preceding) <= ${JOINED_GAP_BASES}
    order by ordinal`;
  const rows = await variants.use(async (duckDb) => {
    if (wanted) await duckDb.addTable('near', { contig: 'text', stretch: 'integer' }, stretchesOf(wanted));
    return duckDb.rows<PhasedAllele & { id: string }>(query);
  }, signal);
  if (rows.length === 0) return [];
  const genome = await openGenome((await reference()).fasta.path, { home: config.home });
  try {
    const calls = rows.filter((call) => matchesGenome(call, genome));
    const parts = calls.flatMap((call) =>
      partsOf(call, genome).map((part) => ({ id: call.id, other: variantKey(part), is_part: true })),
    );
    const joined = joinedAlleles(calls, genome).map(({ call, allele }) => ({
      id: call.id,
      other: variantKey(allele),
      is_part: false,
    }));
    const keys = wanted && new Set(wanted);
    return [...parts, ...joined].filter(({ other }) => keys?.has(other) ?? true);
  } finally {
    genome.close();
  }
}
