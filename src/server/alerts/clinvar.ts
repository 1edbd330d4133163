// The ClinVar of today against the ClinVar that a report was signed on. No sample needs annotating again for it.
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { sourceVersions, type Reference } from '../../core/analysis/reference.js';
import { variantKey } from '../../core/variants/variant.js';
import { clinvarGroup } from '../../genomics/classification/clinvar-classes.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { publishFile, stampName } from '../../genomics/digest-cache.js';
import { openGenome } from '../../genomics/genome.js';
import { isSequenceAllele, matchesGenome, normalise } from '../../genomics/normalise.js';
import { classesOf } from '../../genomics/sources/clinvar.js';
import { runFiles } from '../cohort/carriers.js';
import { fromJson } from '../database/values.js';
import { DAY_MS, type Services } from '../services.js';
import { writeTable } from '../variants/derived.js';
import { readParquet } from '../variants/duckdb.js';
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
  services: Services,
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

/** Undefined where the reference has no ClinVar: its being taken away changes no class. */
export async function clinvarComparison(
  services: Services,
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
      const query = `
        select id as variant_key, any_value(gene) as gene, any_value(cdna) as cdna,
          any_value("clinvar_CLNSIG") as earlier, string_agg(distinct classes, '&') as later
        from ${await runFiles(services, [sample])} left join ${await classTable(services, reference, paths, stamp, signal)} using (id)
        where "clinvar_CLNSIG" is not null or classes is not null group by id having earlier is distinct from later`;
      const differing = await services.variants.use(
        (bench) => bench.rows<Omit<ClassChange, 'kind'>>(query),
        signal,
      );
      return differing.flatMap((row) => {
        const kind = alertKindOf(clinvarGroup(row.earlier), clinvarGroup(row.later));
        return kind ? { ...row, kind } : [];
      });
    },
  };
}
