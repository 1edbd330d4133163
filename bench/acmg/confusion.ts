import { join } from 'node:path';
import { PATHOGEN_CLASSES, type PathogenClass } from '../../src/core/variants/classes.js';
import type { Allele } from '../../src/core/variants/variant.js';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { assessAcmg } from '../../src/genomics/classification/acmg.js';
import {
  clinvarGroup,
  GROUP_OF_CLASS,
  type ClassGroup,
} from '../../src/genomics/classification/clinvar-classes.js';
import { neighboursOf } from '../../src/genomics/classification/neighbours.js';
import { openVcf } from '../../src/genomics/formats/vcf/reader.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';

export interface Confusion {
  /** ClinVar's side → the suggested class → records. */
  table: Record<ClassGroup, Record<PathogenClass, number>>;
  /** Pathogenic or benign in ClinVar. */
  decided: number;
  opposite: string[];
}

const SUGGESTED = PATHOGEN_CLASSES.slice(1);

/** Suggests a class for each record of two stars or more, with the record's own ClinVar columns blanked. */
export async function acmgConfusion(folder: string, home: string): Promise<Confusion> {
  const path = join(folder, 'clinvar.vcf.gz');
  const reference = await assembleReference(home, 'mini', { fasta: join(folder, 'GRCh38.mini.fa.gz') }, [
    { kind: 'genes', path: join(folder, 'genes.mane.gff3') },
    { kind: 'clinvar', path },
    { kind: 'gnomad_exomes', path: join(folder, 'sources/exac.brca.GRCh38.vcf.gz') },
    { kind: 'constraint', path: join(folder, 'sources/gnomad.v4.1.1.constraint_metrics.tsv.gz') },
  ]);
  const annotator = await Annotator.open(reference, { home });
  const alleles: Allele[] = [];
  for await (const records of (await openVcf({ path, name: path })).records)
    for (const { chrom, pos, ref, alts } of records)
      alleles.push(...alts.map((alt) => ({ chrom, pos, ref, alt })));

  const blank = () => Object.fromEntries(SUGGESTED.map((name) => [name, 0])) as Record<PathogenClass, number>;
  const found: Confusion = {
    table: { pathogenic: blank(), uncertain: blank(), benign: blank() },
    decided: 0,
    opposite: [],
  };
  for (const target of await annotator.annotate(alleles)) {
    const { row } = target;
    const stated = clinvarGroup(row.clinvar_CLNSIG);
    if (!stated || (row.clinvar_stars ?? 0) < 2) continue;
    Object.assign(
      row,
      Object.fromEntries(
        Object.keys(row).flatMap((key) => (key.startsWith('clinvar_') ? [[key, null]] : [])),
      ),
    );
    // The frequencies are a slice of two genes. Elsewhere a missing record is no evidence of rarity.
    if (!row.gene?.startsWith('BRCA')) row.not_loaded += '&gnomad_exomes';
    const { pathogenClass, lines } = assessAcmg({
      target,
      neighbours: await neighboursOf(annotator, target),
    });
    found.table[stated][pathogenClass]++;
    if (stated === 'uncertain') continue;
    found.decided++;
    if (![stated, 'uncertain'].includes(GROUP_OF_CLASS[pathogenClass] ?? '')) {
      const codes = lines.filter(({ points }) => points !== 0).map(({ code }) => code);
      found.opposite.push(`${row.gene} ${row.cdna} is ${stated}: ${codes.join(' ')}`);
    }
  }
  await annotator.close();
  return found;
}
