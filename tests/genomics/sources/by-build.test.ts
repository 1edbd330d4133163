// Sources that place a variant on another build or transcript than the genome's.
import { describe, expect, it } from 'vitest';
import { chromosomeLength } from '../../../src/genomics/formats/build.js';
import { openGenome } from '../../../src/genomics/genome.js';
import { openCivic } from '../../../src/genomics/sources/civic-match.js';
import { IndexedSource } from '../../../src/genomics/sources/indexed-source.js';
import { Annotator } from '../../../src/genomics/annotation/annotator.js';
import { prepareSource } from '../../../src/pipeline/references/prepare-source.js';
import { annotateKeys, FASTA, tabbed, tinyReference, vcf } from '../../support/annotation.js';
import { scratch, scratchFile } from '../../support/files.js';

describe('a table with a place for each build', () => {
  const REVEL = 'chr,hg19_pos,grch38_pos,ref,alt,REVEL\n1,20,13,C,T,0.95\n1,30,20,C,T,0.01\n1,32,.,A,G,0.5\n';
  const DBNSFP = tabbed(
    '#chr pos(1-based) ref alt hg19_chr hg19_pos(1-based) REVEL_score',
    '2 3 C T 1 20 0.95',
    '1 20 C T . . 0.01',
  );

  async function scoreOn(build, kind, path, home = scratch()) {
    const source = await prepareSource({ kind, path }, { home, build });
    const [file, genome] = [
      await IndexedSource.open(kind, source),
      await openGenome(scratchFile('a.fa', FASTA), {}),
    ];
    const row = { revel: null, cadd: null, alphamissense: null, dbsnp: null };
    const allele = { chrom: 'chr1', pos: 20, ref: 'C', alt: 'T' };
    const target = { allele, contig: '1', reach: { start: 19, end: 20 }, effects: [], row };
    for (const match of await file.find([target], genome)) file.fill(target, match, genome);
    await file.close();
    genome.close();
    return { score: row.revel, copy: source.path };
  }

  it.each([
    ['revel', REVEL],
    ['dbnsfp', DBNSFP],
  ])("%s is read by the genome's own, also where one home has both builds", async (kind, text) => {
    const [home, path] = [scratch(), scratchFile(kind, text)];
    expect((await scoreOn('GRCh38', kind, path, home)).score).toBe(0.01);
    expect((await scoreOn('GRCh37', kind, path, home)).score).toBe(0.95);
  });

  it("is not read through an index of the other build's places", async () => {
    const { copy } = await scoreOn('GRCh38', 'revel', scratchFile('revel', REVEL));
    expect((await scoreOn('GRCh37', 'revel', copy)).score).toBe(0.95);
  });

  it("is refused if it has only the other build's", async () => {
    const path = scratchFile('revel', 'chr,grch38_pos,ref,alt,REVEL\n1,20,C,T,0.01\n');
    await expect(scoreOn('GRCh37', 'revel', path)).rejects.toMatchObject({
      key: 'references:source.otherBuild',
    });
  });
});

describe('CIViC', () => {
  /** Each variant is its name, build, start, bases, HGVS names, ClinVar ids and aliases. */
  const filesOf = (...variants) =>
    [
      tabbed(
        'molecular_profile_id disease evidence_type evidence_direction evidence_level',
        ...variants.map((_, at) => `${at + 1} Lymphoma Diagnostic Supports B`),
      ),
      tabbed(
        'single_variant_molecular_profile_id gene chromosome variant reference_build start reference_bases variant_bases hgvs_descriptions clinvar_ids variant_aliases',
        ...variants.map((variant, at) => `${at + 1} ALPHA 1 ${variant}`),
      ),
    ].map((text) => ({ kind: 'civic', text }));
  const clinvar = { kind: 'clinvar', text: vcf(['1 20 77 C T . . CLNSIG=Pathogenic;RS=5']) };

  // chr1-20-C-T is A2V here.
  it.each([
    ['its allele', 'A15V GRCh38 20 C T - - -', 'chr1-20-C-T', 'B'],
    ['its ClinVar id', 'A15V GRCh37 900 C T - 76,77 -', 'chr1-20-C-T', 'B'],
    ['its rs number and bases', 'A15V GRCh37 900 C T - - ALA15VAL,RS5', 'chr1-20-C-T', 'B'],
    ['no rs number of other bases', 'A15G GRCh37 900 C G - - RS5', 'chr1-20-C-T', null],
    ["its name on the transcript's twin", 'A15V - - - - ENST1.1:c.5C>T - -', 'chr1-20-C-T', 'B'],
    ['no such name of other residues', 'P15L - - - - NM_1.1:c.5C>T - -', 'chr1-20-C-T', null],
    ['a deletion with no anchor', 'K16del GRCh38 22 AAA - - - -', 'chr1-21-TAAA-T', 'B'],
    ['an insertion with no anchor', 'K16dup GRCh38 24 - AAA - - -', 'chr1-21-T-TAAA', 'B'],
    ['a name that lists the lost residues', 'K3DELK - - - - - - -', 'chr1-21-TAAA-T', 'B'],
    ['one of two names', 'A2G/V - - - - - - -', 'chr1-20-C-T', 'B'],
  ])('finds a variant by %s', async (_, variant, key, level) => {
    const [row] = await annotateKeys(await tinyReference([...filesOf(variant), clinvar]), key);
    expect(row.civic_level).toBe(level);
  });

  it.each([
    ["another build's place", 'A15V GRCh37 20 C T - - -', null],
    ['the same name in another codon', 'A2V GRCh38 71 C T - - -', null],
    ["the same name at another build's place", 'A2V GRCh37 71 C T - - -', 'B'],
  ])('on GRCh38 judges %s', async (_, variant, level) => {
    const annotator = await Annotator.open(await tinyReference());
    const genome = Object.create(annotator.genome, {
      contigs: { value: [{ name: 'chr1', length: chromosomeLength('GRCh38', '1') }] },
    });
    const sources = filesOf(variant).map(({ kind, text }) => ({ kind, path: scratchFile(kind, text) }));
    const [target] = await annotator.annotate([{ chrom: 'chr1', pos: 20, ref: 'C', alt: 'T' }]);
    (await openCivic(sources, genome))(target);
    await annotator.close();
    expect(target.row.civic_level).toBe(level);
  });
});
