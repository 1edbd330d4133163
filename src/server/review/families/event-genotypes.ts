// A relative's genotypes at a sample's large events, from their calls, their depth and their reads.
import type { CoverageRow } from '../../../core/analysis/coverage.js';
import { groupBy } from '../../../core/group-by.js';
import type { Genotype } from '../../../core/variants/inheritance.js';
import type { Allele } from '../../../core/variants/variant.js';
import type { Genome } from '../../../genomics/genome.js';
import { eventGenotype, type RelativesEvidence } from '../../../genomics/inheritance/event-genotype.js';
import type { Support } from '../../../genomics/inheritance/genotype.js';
import { IntervalIndex } from '../../../genomics/intervals.js';
import type { Services } from '../../platform/services.js';
import { coverageRows } from '../../results/coverage/examined-genes.js';
import { readParquet } from '../../results/parquet/duckdb.js';
import type { Result } from '../../results/published/results.js';
import { parquetPath } from '../../results/variants/variant-view.js';

type Event = RelativesEvidence['events'][number];
type CountReads = (alleles: Allele[]) => Promise<Support[]>;

/** `own_reads` is null for a call from depth alone. */
export type OwnEvent = Allele & { id: string; own_reads: number | null };

/** In SQL: a symbolic allele or a breakend, and no repeat. */
export const isEventSql = (alt: string): string =>
  `(regexp_matches(${alt}, '[^A-Za-z]') and not starts_with(${alt}, '<STR:'))`;

export async function targetsUnder(
  services: Pick<Services, 'storage'>,
  relative: Result,
  events: Allele[],
): Promise<IntervalIndex<CoverageRow<'copies'>>> {
  const spans = new IntervalIndex(
    events.map(({ chrom, pos, end }) => ({ chrom, start: pos, end: end ?? pos })),
  );
  const targets: CoverageRow<'copies'>[] = [];
  if (relative.run.copy_number)
    for await (const batch of coverageRows(services, relative, 'copies'))
      targets.push(...batch.filter(({ chrom, start, end }) => spans.overlaps(chrom, start, end)));
  return new IntervalIndex(targets);
}

/** The relative's depth at whichever end has more of the sample's own reads. */
async function breakpointDepths(
  events: OwnEvent[],
  genome: Genome,
  count: Record<'own' | 'theirs', CountReads>,
): Promise<number[]> {
  const ends = events.flatMap(({ chrom, pos, end }) =>
    [pos, Math.min((end ?? pos) + 1, genome.contig(chrom)?.length ?? pos)].map((at) => {
      const ref = genome.bases(chrom, at - 1, at);
      return { chrom, pos: at, ref, alt: ref === 'A' ? 'C' : 'A' };
    }),
  );
  const own = await count.own(ends);
  const theirs = await count.theirs(ends);
  return events.map(({ own_reads }, at) => {
    const deeper = 2 * at + Number((own[2 * at + 1]?.depth ?? 0) > (own[2 * at]?.depth ?? 0));
    return own_reads ? (theirs[deeper]?.depth ?? 0) : 0;
  });
}

/** `count` is left out where either has no reads. */
export async function eventGenotypes(
  services: Pick<Services, 'storage' | 'variants'>,
  relative: Result,
  {
    events,
    genome,
    count,
  }: { events: OwnEvent[]; genome: Genome; count?: Record<'own' | 'theirs', CountReads> },
): Promise<Map<string, Genotype>> {
  if (events.length === 0) return new Map();
  const query = `select chrom, pos, ref, alt, "end", hz, "filter" from ${readParquet([await parquetPath(services, relative)])}
    where ${isEventSql('alt')}`;
  const theirs = groupBy(
    await services.variants.use((duckDb) => duckDb.rows<Event>(query)),
    ({ chrom }) => chrom,
  );
  const targets = await targetsUnder(services, relative, events);
  // An analysis that has no counts of fragments is from before breakpoints were looked for.
  const depths = count && relative.run.copy_number ? await breakpointDepths(events, genome, count) : [];
  return new Map(
    events.map((event, at) => [
      event.id,
      eventGenotype(event, {
        events: theirs.get(event.chrom) ?? [],
        targets: targets.overlapping(event.chrom, event.pos, event.end ?? event.pos),
        breakpointDepth: depths[at] ?? 0,
      }),
    ]),
  );
}
