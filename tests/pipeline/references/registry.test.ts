import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sourceVersions } from '../../../src/core/analysis/reference.js';
import { addReference } from '../../../src/pipeline/references/add.js';
import { describeReferences } from '../../../src/pipeline/references/describe.js';
import { listReferences, resolveReference } from '../../../src/pipeline/references/registry.js';
import { annotateKeys, FASTA, vcf } from '../../support/annotation.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../../support/files.js';

const fasta = scratchFile('tiny.fa', FASTA);
const release = (date: string, significance = 'Benign') =>
  vcf([`1 20 1 C T . . CLNSIG=${significance}`], { header: [`##fileDate=${date}`] });

describe('the registry', () => {
  it('takes the only reference by default, and asks when there are several', async () => {
    const home = scratch();
    await addReference(home, 'one', { fasta });
    expect(await resolveReference(home)).toMatchObject({
      name: 'one',
      assembly: expect.stringMatching(/^custom-\w{12}$/),
    });
    await addReference(home, 'two', { fasta });
    await expect(resolveReference(home)).rejects.toMatchObject({ key: 'references:choose' });
    await expect(resolveReference(home, { reference: 'three' })).rejects.toMatchObject({
      key: 'references:unknown',
    });
    await expect(addReference(home, '../out', { fasta })).rejects.toMatchObject({
      key: 'references:badName',
    });
  });

  it('follows a registered file that is replaced, lets a flag override it, and says when it has gone', async () => {
    const [home, path] = [scratch(), scratchFile('clinvar.vcf', release('2024'))];
    await addReference(home, 'tiny', { fasta, sources: [{ kind: 'clinvar', path }] });
    writeFileSync(path, release('2025', 'Pathogenic'));
    const replaced = await resolveReference(home);
    expect(sourceVersions(replaced)).toEqual({ clinvar: '2025' });
    expect(await annotateKeys(replaced, 'chr1-20-C-T')).toMatchObject([{ clinvar_CLNSIG: 'Pathogenic' }]);
    expect(
      sourceVersions(await resolveReference(home, { clinvar: scratchFile('other.vcf', release('2026')) })),
    ).toEqual({ clinvar: '2026' });

    rmSync(path);
    await expect(resolveReference(home)).rejects.toMatchObject({
      key: 'core:file.missing',
      params: { path },
    });
    expect(await listReferences(home)).toEqual([]);
    expect(await describeReferences(home)).toMatchObject([{ problem: { key: 'core:file.missing' } }]);
  });

  it('registers nothing if one file is bad, or a column has a name that is taken', async () => {
    const [home, path] = [scratch(), scratchFile('clinvar.vcf', release('2024'))];
    await expect(
      addReference(home, 'tiny', {
        fasta,
        sources: [
          { kind: 'clinvar', path },
          { kind: 'omim', path },
        ],
      }),
    ).rejects.toMatchObject({ kind: 'input' });
    const columns = [{ name: 'gene', type: 'text', field: 'CLNSIG' }];
    await expect(
      addReference(home, 'tiny', { fasta, sources: [{ kind: 'custom', path, columns }] }),
    ).rejects.toMatchObject({ key: 'references:add.columnTaken' });
    expect(await describeReferences(home)).toEqual([]);
  });

  it("finds the bwa index beside a FASTA, and refuses another genome's", async () => {
    const indexed = scratchFile('indexed.fa', FASTA);
    execFileSync('bwa', ['index', indexed], { stdio: 'pipe' });
    expect((await addReference(scratch(), 'tiny', { fasta: indexed })).bwaIndex).toBe(indexed);
    const other = scratchFile('other.fa', `${FASTA}A\n`);
    await expect(addReference(scratch(), 'tiny', { fasta: other, bwaIndex: indexed })).rejects.toMatchObject({
      key: 'references:add.badBwaIndex',
    });
  });
});

describe.runIf(hasSharedData)('on real data', () => {
  const data = (name: string) => sharedData('annotation', name);
  const [home, genome] = [scratch(), data('GRCh38.mini.fa.gz')];

  it('knows GRCh38 by its contigs, and refuses a source of GRCh37', async () => {
    const sources = [{ kind: 'dbsnp', path: data('sources/dbsnp.b151.GRCh37.brca1.vcf.gz') }];
    await expect(addReference(home, 'mini', { fasta: genome, sources })).rejects.toMatchObject({
      key: 'references:source.otherBuild',
    });
  });

  it("reads the publishers' files", async () => {
    const sources = [
      { kind: 'genes', path: data('genes.refseq.gff3') },
      { kind: 'gnomad_exomes', path: data('sources/exac.brca.GRCh38.vcf.gz') },
      { kind: 'gnomad_genomes', path: data('sources/gnomad.mtdna.vcf.gz') },
      { kind: 'gnomad_genomes', path: data('sources/gnomad.genomes.v4.0.chr1.vcf.gz') },
      { kind: 'constraint', path: data('sources/gnomad.v4.1.1.constraint_metrics.tsv.gz') },
      { kind: 'hpo', path: sharedData('hpo', 'genes_to_phenotype.txt.gz') },
      { kind: 'hpo', path: sharedData('hpo', 'genes_to_disease.txt.gz') },
    ];
    const reference = await addReference(home, 'mini', { fasta: genome, sources });
    expect(reference.assembly).toBe('GRCh38');
    expect(
      await annotateKeys(reference, '13-32316412-T-C', 'chrM-3-T-C', 'chrM-8993-T-G', '17-43124027-ACT-A'),
    ).toMatchObject([
      {
        gnomad_e_af: expect.closeTo(1 / 116568, 9),
        omim: expect.stringContaining('612555'),
        inheritance: 'AD&AR',
      },
      { gnomad_g_hom: 19 },
      { gene: 'ATP6', protein: 'p.Leu156Arg', hgvs_g: 'NC_012920.1:m.8993T>G' },
      { missense_z: 1.7336 },
    ]);
  }, 60_000);
});
