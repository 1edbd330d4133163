// A relative's genotype at each of a sample's variants.
import type { Genotype } from '../../../core/variants/inheritance.js';
import type { Allele, Call } from '../../../core/variants/variant.js';
import type { Genome } from '../../../genomics/genome.js';
import { genotypeFrom, type Support } from '../../../genomics/inheritance/genotype.js';
import { countSupport } from '../../../pipeline/read-support.js';
import type { Alignments } from '../../../pipeline/reads/alignments.js';
import type { Services } from '../../platform/services.js';
import { referenceOf, withAnnotator } from '../../results/genes/annotators.js';
import { derivedKey, ensureDerived } from '../../results/parquet/derived.js';
import { readParquet } from '../../results/parquet/duckdb.js';
import { Parameters } from '../../results/parquet/engine.js';
import {
  storedReadsOf,
  type AnalysedSample,
  type Result,
  readsRemovedOf,
} from '../../results/published/results.js';
import { openStoredReads } from '../../results/stored-reads/open.js';
import { parquetPath } from '../../results/variants/variant-view.js';
import { eventGenotypes, isEventSql } from './event-genotypes.js';
import { type ImportedVcf, importedVcf, supportInVcfs } from './stated.js';

/** A panel's reads take a moment and an exome's minutes, during which queries go on without them. */
const PATIENCE_MS = 20_000;

/** Stored tables are made again when it changes. */
const RULES_VERSION = 4;

const COLUMNS = { id: 'text', genotype: 'text', alt: 'integer', depth: 'integer' } as const;

/** One of the sample's variants, with the relative's own call of it. */
type Site = Allele &
  Pick<Call, 'hz' | 'filter' | 'allele_depth' | 'read_depth'> & {
    id: string;
    is_called: boolean;
    is_event: boolean;
    own_reads: number | null;
  };
type Counter = (alleles: Allele[], genome: Genome, signal: AbortSignal) => Promise<Support[]>;

const CALLED: Record<string, Genotype | undefined> = {
  het: 'het',
  hom: 'hom',
  hemi: 'hemi',
  heteroplasmic: 'het',
  homoplasmic: 'hom',
};

export const calledGenotype = ({ hz, filter }: Pick<Call, 'hz' | 'filter'>): Genotype | undefined =>
  (filter ?? 'PASS') === 'PASS' ? CALLED[hz ?? ''] : undefined;

export const hasReads = (result: Result): boolean => storedReadsOf(result) !== null;

export function fromReads(
  services: Pick<Services, 'config' | 'storage' | 'variants'>,
  result: Result,
): Counter | undefined {
  const reads = storedReadsOf(result);
  if (!reads) return undefined;
  let opening: Promise<Alignments> | undefined;
  return async (alleles, genome, signal) =>
    countSupport(await (opening ??= openStoredReads(services, reads)), alleles, genome, signal);
}

function fromVcf(services: Pick<Services, 'config' | 'storage'>, vcf: ImportedVcf): Counter {
  return (alleles, genome, signal) => supportInVcfs(services, vcf, { alleles, genome, signal });
}

async function genotypesAt(
  sites: Site[],
  counters: { theirs?: Counter; own?: Counter; isTheirsStated: boolean; isOwnRemoved: boolean },
  genome: Genome,
  signal: AbortSignal,
) {
  const supportsAt = async (counter: Counter | undefined, chosen: Site[]) => {
    const supports = (await counter?.(chosen, genome, signal)) ?? [];
    return new Map(chosen.map((site, at) => [site, supports[at]]));
  };
  const theirs = await supportsAt(
    counters.theirs,
    // A file also says how sure it is of a call, and is read through in any case.
    counters.isTheirsStated ? sites : sites.filter((site) => !calledGenotype(site)),
  );
  const byReads = (site: Site) => genotypeFrom(theirs.get(site) ?? { alt: 0, depth: 0 });
  // Where the same count misses the allele in the sample's own reads, its missing it in the relative's proves nothing.
  const own = await supportsAt(
    counters.own,
    sites.filter((site) => !calledGenotype(site) && byReads(site) === 'ref'),
  );
  return sites.map((site) => {
    const { id, is_called, allele_depth, read_depth } = site;
    const called = calledGenotype(site);
    if (called)
      return {
        id,
        genotype: theirs.get(site)?.isDoubtful ? 'unclear' : called,
        alt: allele_depth,
        depth: read_depth,
      };
    // With those reads gone, only the count of a single base is beyond doubt.
    const isUnproven = counters.isOwnRemoved
      ? site.ref.length + site.alt.length > 2
      : own.get(site)?.alt === 0;
    const counted = byReads(site) === 'ref' && isUnproven ? 'no_call' : byReads(site);
    const isDoubted = is_called && (counted === 'ref' || counted === 'no_call');
    const support = isDoubted ? undefined : theirs.get(site);
    return {
      id,
      genotype: isDoubted ? 'unclear' : counted,
      alt: support?.alt ?? allele_depth,
      depth: support?.depth ?? read_depth,
    };
  });
}

/** The path of a table of `id`, `genotype`, `alt` and `depth`; undefined while it is still being made. */
export async function relativeGenotypes(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  relative: Result,
): Promise<string | undefined> {
  const { variants } = services;
  const key = derivedKey(result.run.storage_prefix, 'relative', [relative.run.uuid, RULES_VERSION]);
  // The work may outlive the caller's transaction, so all that it needs of the database is read first.
  const reference = await referenceOf(services, result.sample);
  const vcf = await importedVcf(services, relative);
  const counters = {
    theirs: vcf ? fromVcf(services, vcf) : fromReads(services, relative),
    own: fromReads(services, result),
    isTheirsStated: vcf !== undefined,
    isOwnRemoved: readsRemovedOf(result) !== null,
  };

  async function* rows(signal: AbortSignal) {
    const ours = readParquet([await parquetPath(services, result)]);
    const theirs = readParquet([await parquetPath(services, relative)]);
    // Reads are taken a contig at a time, which bounds memory. A VCF has no index, and is read through once.
    const listing = `select distinct chrom from ${ours} where pos is not null`;
    const contigs = vcf
      ? [{ chrom: null }]
      : await variants.use((duckDb) => duckDb.rows<{ chrom: string }>(listing), signal);
    for (const { chrom } of contigs) {
      const parameters = new Parameters();
      const query = `
        select distinct on (ours.id) ours.id, ours.chrom, ours.pos, ours.ref, ours.alt, ours."end", theirs.id is not null as is_called,
          ${isEventSql('ours.alt')} as is_event, ours.allele_depth as own_reads, ours.flags,
          theirs.hz, theirs."filter", theirs.allele_depth, theirs.read_depth
        from ${ours} ours left join ${theirs} theirs using (id)
        where ${chrom === null ? 'ours.pos is not null' : `ours.chrom = ${parameters.add(chrom)}`}`;
      const sites = await variants.use((duckDb) => duckDb.rows<Site>(query, parameters), signal);
      yield await withAnnotator(services, reference, async ({ genome }) => {
        const { own, theirs } = counters;
        const reading = (counter: Counter) => (alleles: Allele[]) => counter(alleles, genome, signal);
        const ofEvents = await eventGenotypes(services, relative, {
          events: sites.filter(({ is_event }) => is_event),
          genome,
          count: own && theirs && !vcf ? { own: reading(own), theirs: reading(theirs) } : undefined,
        });
        return (await genotypesAt(sites, counters, genome, signal)).map((row) => {
          const genotype = ofEvents.get(row.id) ?? 'no_call';
          // A joint VCF's own word stands, unless the relative has the event under other ends.
          const isStated =
            genotype === 'no_call' || (vcf && row.genotype !== 'no_call' && row.genotype !== 'ref');
          return isStated ? row : { ...row, genotype };
        });
      });
    }
  }
  return variants.background.attempt(key, PATIENCE_MS, (signal) =>
    ensureDerived(services, key, { columns: COLUMNS, rows }, signal),
  );
}
