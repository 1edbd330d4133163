// The ClinVar of today against the ClinVar that a report was signed on. No sample needs annotating again for it.
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { sourceVersions, type Reference } from '../../../core/analysis/reference.js';
import { isSequenceAllele } from '../../../core/findings/small-variant.js';
import { variantKey } from '../../../core/variants/variant.js';
import { hasClass, outweighs } from '../../../genomics/annotation/related-records.js';
import { clinvarGroup } from '../../../genomics/classification/clinvar-classes.js';
import { readLines } from '../../../genomics/decoding/lines.js';
import { publishFile, stampName } from '../../../genomics/digest-cache.js';
import { openGenome } from '../../../genomics/genome.js';
import { matchesGenome, normalise } from '../../../genomics/normalise.js';
import { classesOf } from '../../../genomics/sources/clinvar.js';
import { DAY_MS } from '../../platform/clock.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { writeTable } from '../../results/parquet/derived.js';
import { readParquet } from '../../results/parquet/duckdb.js';
import { runFiles } from '../../results/parquet/run-files.js';
import { relatedKeys } from '../../results/variants/related-keys.js';
import { alertKindOf, type ClassChange, type Comparison } from './change.js';

const KEPT_RELEASE_DAYS = 60;

async function* classRows({ fasta }: Reference, paths: string[], home: string) {
  const genome = await openGenome(fasta.path, { home });
  try {
    for (const path of paths)
      for await (const { lines } of readLines({ path, name: path }))
        yield lines.flatMap((line) => {
          const cells = line.split('\t');
          const [chrom = '', pos, , ref = '', alts = ''] = cells;
          const classes = !line.startsWith('#') && classesOf({ cells, altIndex: 0 }, 'CLNSIG');
          const alleles = classes
            ? alts.split(',').map((alt) => ({ chrom, pos: Number(pos), ref, alt }))
            : [];
          return alleles
            .filter((allele) => isSequenceAllele(allele) && matchesGenome(allele, genome))
            .map((allele) => ({ id: variantKey(normalise(allele, genome)), classes }));
        });
  } finally {
    genome.close();
  }
}

/** Every key that this release classes, as a table that is made once. */
async function classTable(
  services: Pick<Services, 'config' | 'variants'>,
  reference: Reference,
  paths: string[],
  stamp: string,
  signal: AbortSignal,
): Promise<string> {
  const { home } = services.config;
  const folder = join(home, 'cache/clinvar-classes');
  const path = join(folder, `${stamp}.parquet`);
  if (!existsSync(path)) {
    const table = {
      columns: { id: 'text', classes: 'text' },
      rows: () => classRows(reference, paths, home),
    } as const;
    await publishFile(path, (draft) => writeTable(services, table, draft, signal));
    for (const name of await readdir(folder))
      if (Date.now() - (await stat(join(folder, name))).mtimeMs > KEPT_RELEASE_DAYS * DAY_MS)
        await rm(join(folder, name));
  }
  return readParquet([path]);
}

/** A variant whose class may have changed. `later` is that of its own record. */
type Compared = Omit<ClassChange, 'kind'> & { of_parts: string | null; of_joined: string | null };

/** As annotating it again would give. */
function classNow({ later, of_parts, of_joined }: Compared): string | null {
  let shown = later;
  const weigh = (records: string | null) => {
    for (const classes of records?.split('\t') ?? []) if (outweighs(classes, shown)) shown = classes;
  };
  if (!hasClass(later)) weigh(of_parts);
  weigh(of_joined);
  return shown;
}

/** Undefined where the reference has no ClinVar: its being taken away changes no class. */
export async function clinvarComparison(
  services: Pick<Services, 'config' | 'storage' | 'variants'>,
  reference: Reference,
): Promise<Comparison | undefined> {
  const paths = reference.sources.filter(({ kind }) => kind === 'clinvar').map(({ path }) => path);
  if (paths.length === 0) return undefined;
  const stamp = await stampName([reference.fasta.path, ...paths]);
  return {
    state: stamp,
    async changesOf(sample, signal) {
      const release = sourceVersions(reference).clinvar;
      const isUntouched = (await Promise.all(paths.map((path) => stat(path)))).every(
        ({ mtime }) => mtime.toISOString() < sample.signed,
      );
      if (isUntouched && fromJson(sample.sources).clinvar === release) return [];
      const stored = await runFiles(services, [sample]);
      const known = await classTable(services, reference, paths, stamp, signal);
      const related = await relatedKeys(services, { stored, reference: async () => reference, signal });
      // A large event's class is from another source, and is compared when the sample is annotated again.
      const query = `
        with borrowed as (
          select related.id, string_agg(classes, chr(9)) filter (is_part) as of_parts,
            string_agg(classes, chr(9)) filter (not is_part) as of_joined
          from related join ${known} known on known.id = related.other group by related.id
        ), own as (
          select id, any_value(gene) as gene, any_value(cdna) as cdna,
            any_value("clinvar_CLNSIG") as earlier, string_agg(distinct classes, '&') as later
          from ${stored} left join ${known} using (id)
          where ("clinvar_CLNSIG" is not null or classes is not null or id in (select id from borrowed))
            and not starts_with(alt, '<') group by id
        )
        select id as variant_key, gene, cdna, earlier, later, of_parts, of_joined from own left join borrowed using (id)
        where earlier is distinct from later or coalesce(of_parts, of_joined) is not null`;
      const differing = await services.variants.use(async (duckDb) => {
        await duckDb.addTable('related', { id: 'text', other: 'text', is_part: 'flag' }, related);
        return duckDb.rows<Compared>(query);
      }, signal);
      return differing.flatMap((row) => {
        const { variant_key, gene, cdna, earlier } = row;
        const later = classNow(row);
        const kind = alertKindOf(clinvarGroup(earlier), clinvarGroup(later));
        return kind ? { variant_key, gene, cdna, earlier, later, kind } : [];
      });
    },
  };
}
