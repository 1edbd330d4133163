// What the built-in presets keep of variants that are known to be pathogenic, when no source says so.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { parseFilter } from '../../src/core/filter/parse.js';
import { BUILT_IN_PRESETS } from '../../src/core/filter/presets.js';
import { COLUMNS } from '../../src/core/variants/columns.js';
import type { Allele, AnnotatedCall } from '../../src/core/variants/variant.js';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { clinvarGroup } from '../../src/genomics/classification/clinvar-classes.js';
import { infoValue, type VcfRecord } from '../../src/genomics/formats/vcf/record.js';
import { openVcf } from '../../src/genomics/formats/vcf/reader.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';
import { readConfig } from '../../src/server/platform/config.js';
import { compileFilter } from '../../src/server/results/variants/compile-filter.js';
import { readParquet } from '../../src/server/results/parquet/duckdb.js';
import { Parameters, VariantEngine } from '../../src/server/results/parquet/engine.js';
import { writeParquet } from '../../src/server/results/parquet/parquet.js';

export interface Outcome {
  all: number;
  /** Preset → the variants that it drops. */
  dropped: Record<string, AnnotatedCall[]>;
}

/** A patient with no relatives fits every model, so inheritance drops nothing here. */
const PRESETS = BUILT_IN_PRESETS.filter(({ slug }) => ['rare', 'dominant', 'recessive'].includes(slug));
const OF_NO_FAMILY = `null::VARCHAR as "xMD", null::VARCHAR as models, null::VARCHAR as family_flags,
  null::VARCHAR as compound_het, 'autosomal_dominant&autosomal_recessive' as possible_models`;

async function allelesIn(path: string, isWanted: (record: VcfRecord) => boolean): Promise<Allele[]> {
  const alleles: Allele[] = [];
  for await (const records of (await openVcf({ path, name: path })).records)
    for (const { chrom, pos, ref, alts } of records.filter(isWanted))
      alleles.push(...alts.map((alt) => ({ chrom, pos, ref, alt })));
  return alleles;
}

export function clinvarPathogenic(data: string): Promise<Allele[]> {
  const isPathogenic = (record: VcfRecord) =>
    clinvarGroup(infoValue(record, 'CLNSIG') ?? null) === 'pathogenic';
  return allelesIn(join(data, 'annotation/clinvar.vcf.gz'), isPathogenic);
}

export async function clingenPathogenic(data: string): Promise<Allele[]> {
  const text = gunzipSync(await readFile(join(data, 'acmg/erepo.tsv.gz')));
  const rows = parse<Record<string, string>>(text, { delimiter: '\t', columns: true, quote: false });
  const ids = new Set(rows.filter((row) => /^L?P$/.test(row.classification ?? '')).map((row) => row.id));
  return allelesIn(join(data, 'acmg/erepo.mini.vcf'), ({ id }) => ids.has(id ?? ''));
}

/** NA12878's calls across BRCA1, moved from their slice onto the chromosome. */
export async function realSample(data: string): Promise<Allele[]> {
  const folder = join(data, 'reads/na12878_brca1_grch38');
  const text = await readFile(join(folder, 'slices.tsv'));
  const [slice] = parse<Record<string, string>>(text, { delimiter: '\t', columns: true });
  const alleles = await allelesIn(join(folder, 'truth.vcf.gz'), () => true);
  return alleles.map((allele) => ({
    ...allele,
    chrom: slice!.true_contig!,
    pos: allele.pos + Number(slice!.offset),
  }));
}

/** MANE's four genes with RefSeq's mitochondrion, and ExAC's frequencies if asked for. Never ClinVar. */
export async function openAnnotator(
  data: string,
  home: string,
  withFrequencies: boolean,
): Promise<Annotator> {
  const folder = join(data, 'annotation');
  const refseq = await readFile(join(folder, 'genes.refseq.gff3'), 'utf8');
  const mitochondrion = refseq.split('\n').filter((line) => line.startsWith('NC_012920'));
  const genes = join(home, 'genes.gff3');
  await writeFile(
    genes,
    `${await readFile(join(folder, 'genes.mane.gff3'), 'utf8')}${mitochondrion.join('\n')}\n`,
  );
  const frequencies = {
    kind: 'gnomad_exomes',
    path: join(folder, 'sources/exac.brca.GRCh38.vcf.gz'),
  } as const;
  const reference = await assembleReference(home, 'mini', { fasta: join(folder, 'GRCh38.mini.fa.gz') }, [
    { kind: 'genes', path: genes },
    ...(withFrequencies ? [frequencies] : []),
  ]);
  return Annotator.open(reference, { home });
}

/** Through the server's own Parquet and SQL. */
export async function applyPresets(annotator: Annotator, alleles: Allele[], home: string): Promise<Outcome> {
  const calls = (await annotator.annotate(alleles)).map(
    ({ allele, row }) => ({ ...row, ...allele, filter: 'PASS', hz: 'het' }) as AnnotatedCall,
  );
  const engine = new VariantEngine(readConfig(home, {}));
  const folder = await engine.temporaryPath();
  await mkdir(folder);
  const path = join(folder, 'variants.parquet');
  await writeParquet([calls], { path, scratchFolder: folder, extra: [] });
  const contents = {
    isInstalled: (source: string) => annotator.reference.sources.some(({ kind }) => kind === source),
    isStored: () => true,
  };
  const dropped: Outcome['dropped'] = {};
  for (const { slug, filter } of PRESETS) {
    const parameters = new Parameters();
    const isKept = compileFilter(parseFilter(filter), COLUMNS, parameters, { contents });
    const query = `select ordinal from (select *, ${OF_NO_FAMILY} from ${readParquet([path])}) where not ${isKept}`;
    const rows = await engine.use((bench) => bench.rows<{ ordinal: number }>(query, parameters));
    dropped[slug] = rows.map(({ ordinal }) => calls[ordinal]!);
  }
  await engine.close();
  return { all: calls.length, dropped };
}
