import { describe, expect, it } from 'vitest';
import { sourceVersions } from '../../../src/core/analysis/reference.js';
import { assembleReference } from '../../../src/pipeline/references/registry.js';
import { annotateKeys, FASTA, GFF, tabbed, tinyReference, vcf } from '../../support/annotation.js';
import { scratch, scratchFile } from '../../support/files.js';

/** c.5C>T, p.Ala2Val. */
const MISSENSE = 'chr1-20-C-T';

const rowsFrom = async (kind: string, text: string, ...keys: string[]) =>
  annotateKeys(await tinyReference([{ kind, text }]), ...keys);

describe('matching', () => {
  it('is by normalised allele, never by position alone', async () => {
    const clinvar = vcf([
      '1 96 3 CAT T . . CLNSIG=Benign',
      '1 19 1 GCT GTT,GGT . . CLNSIG=Pathogenic',
      '1 22 2 A G . . CLNSIG=Likely_benign',
    ]);
    const rows = await rowsFrom(
      'clinvar',
      clinvar,
      'chr1-91-GCA-G',
      'chr1-93-ACA-A',
      'chr1-91-G-GCA',
      MISSENSE,
      'chr1-20-C-A',
      'chr1-22-A-C',
    );
    expect(rows.map((row) => row.clinvar_CLNSIG)).toEqual([
      'Benign',
      'Benign',
      null,
      'Pathogenic',
      null,
      null,
    ]);
  });

  it('tells absent from not loaded', async () => {
    const regions = scratchFile('regions.bed', 'chr1\t10\t40\n');
    const reference = await tinyReference([
      { kind: 'gnomad_genomes', text: vcf(['chr1 22 . A G . PASS AF=0.1']), regions },
    ]);
    const rows = await annotateKeys(reference, MISSENSE, 'chr1-70-G-A', 'chr2-1-A-C', 'chr1-20-G-T');
    const lacks = (kind: string) => rows.map((row) => row.not_loaded.split('&').includes(kind));
    expect(lacks('gnomad_genomes')).toEqual([false, true, true, true]);
    expect(lacks('clinvar')).toEqual([true, true, true, true]);
    expect(lacks('genes')).toEqual([false, false, true, true]);
    expect(lacks('custom')).toEqual([false, false, false, false]);
    expect(rows.map((row) => row.func)).toEqual(['missense_variant', 'synonymous_variant', null, null]);
  });

  it.each([
    ['clinvar', vcf(['1 20 . C T . . AF=0.1']), 'annotation:source.wrongKind'],
    ['cadd', 'some words\n', 'annotation:source.unknownLayout'],
    [
      'clinvar',
      vcf(['1 20 . C T . . CLNSIG=Benign', '1 x . C T . . CLNSIG=Benign']),
      'references:source.badLine',
    ],
  ])('refuses a wrong file given as %s', async (kind, text, key) => {
    await expect(tinyReference([{ kind, text }])).rejects.toMatchObject({ key, kind: 'input' });
  });
});

describe('ClinVar', () => {
  it('gives classes, stars, conditions, conflicts and the release', async () => {
    const text = vcf(
      [
        '1 20 7 C T . . CLNSIG=Conflicting_classifications_of_pathogenicity;CLNSIGCONF=Pathogenic(1)|Benign(2);CLNREVSTAT=criteria_provided,_conflicting_classifications;CLNDN=Some_disease,_type_1|not_provided;RS=5|6',
        '1 22 8 A G . . CLNSIG=Pathogenic/Pathogenic,_low_penetrance,_risk_factor;CLNREVSTAT=reviewed_by_expert_panel',
        '1 23 9 A G . . ONC=Oncogenic;ONCREVSTAT=criteria_provided,_single_submitter;CLNSIGINCL=4:Pathogenic',
      ],
      { header: ['##fileDate=2025-03-01'] },
    );
    const reference = await tinyReference([{ kind: 'clinvar', text }]);
    expect(sourceVersions(reference).clinvar).toBe('2025-03-01');
    expect(await annotateKeys(reference, MISSENSE, 'chr1-22-A-G', 'chr1-23-A-G')).toMatchObject([
      {
        clinvar_id: '7',
        clinvar_stars: 1,
        clinvar_CLNSIGCONF: 'Pathogenic(1)|Benign(2)',
        clinvar_CLNDN: 'Some disease, type 1',
        dbsnp: 'rs5&rs6',
      },
      { clinvar_stars: 3, clinvar_CLNSIG: 'Pathogenic/Pathogenic,_low_penetrance|risk_factor' },
      { clinvar_stars: 1, clinvar_CLNSIG: null, clinvar_ONC: 'Oncogenic' },
    ]);
  });
});

describe('gnomAD', () => {
  it.each([
    ['version 4', 'PASS AC=2;AN=1000;AF=0.002;AF_grpmax=0.01;nhomalt=1', [0.01, 0.002, 1, 'PASS']],
    ['version 2', 'PASS AC=2;AN=1000;AF=2e-03;AF_popmax=0.01;nhomalt=0', [0.01, 0.002, 0, 'PASS']],
    ['a zero with a failed filter', 'AC0;AS_VQSR AC=0;AN=900;AF=0.00000;nhomalt=0', [0, 0, 0, 'AC0&AS_VQSR']],
    ['the mitochondrion', 'PASS AN=1000;AC_hom=3;AC_het=1;AF_hom=0.003', [0.004, 0.004, 3, 'PASS']],
    [
      'ExAC',
      'PASS AC=9;AC_Adj=4;AN=2000;AN_Adj=1000;AF=0.0045;AC_Hom=1;AC_POPMAX=3;AN_POPMAX=100',
      [0.03, 0.004, 1, 'PASS'],
    ],
  ])('reads %s', async (_, fields, expected) => {
    const [row] = await rowsFrom('gnomad_genomes', vcf([`chr1 20 . C T . ${fields}`]), MISSENSE);
    expect([row.gnomad_g_max, row.gnomad_g_af, row.gnomad_g_hom, row.gnomad_g_filter]).toEqual(expected);
  });

  // The exact Poisson bounds are 0.35536 for 2 alleles, 17.382 for 25, and 948.56 for 1,000.
  it.each([
    ['as it is stated', 'AC=9;AN=9000;AF=0.001;AF_grpmax=0.01;fafmax_faf95_max=0.0042', 0.0042],
    ['of a joint file', 'AC_joint=9;AN_joint=9000;AF_joint=0.001;fafmax_faf95_max_joint=0.0042', 0.0042],
    ['of one allele in 16', 'AC=1;AN=120;AF_grpmax=0.0625;AC_grpmax=1;AN_grpmax=16', 0],
    ["from a group's counts", 'AC=30;AN=90000;AF_popmax=0.025;AC_popmax=25;AN_popmax=1000', 0.017382],
    ['from the overall counts', 'AC=1000;AN=100000', 0.0094856],
    ['of a group taken to be small, where its size is not given', 'AC=30;AN=50000;AF_grpmax=0.025', 0.017382],
  ])('gives the filtering frequency %s', async (_, fields, expected) => {
    const [row] = await rowsFrom('gnomad_exomes', vcf([`chr1 20 . C T . PASS ${fields}`]), MISSENSE);
    expect(row.gnomad_e_faf).toBeCloseTo(expected, 4);
    expect(row.gnomad_e_an).toBe(Number(/AN(?:_joint)?=(\d+)/.exec(fields)[1]));
  });

  it('counts hemizygotes on X, and not the males of an autosome', async () => {
    const text = vcf(['chr1', 'chrX'].map((chrom) => `${chrom} 2 . C T . PASS AC=9;AN=9000;AC_XY=6`));
    const fasta = scratchFile('xy.fa', '>chr1\nACGT\n>chrX\nACGT\n');
    const source = { kind: 'gnomad_exomes', path: scratchFile('gnomad.vcf', text) };
    const rows = await annotateKeys(
      await assembleReference(scratch(), 'xy', { fasta }, [source]),
      'chr1-2-C-T',
      'chrX-2-C-T',
    );
    expect(rows.map((row) => row.gnomad_e_hemi)).toEqual([null, 6]);
  });

  it('warns where genomes and exomes disagree by more than chance', async () => {
    const counts = (an: number, acs: number[]) => vcf([`chr1 20 . C A,G,T . PASS AC=${acs};AN=${an}`]);
    const reference = await tinyReference([
      { kind: 'gnomad_genomes', text: counts(150_000, [2, 1500, 1500]) },
      { kind: 'gnomad_exomes', text: counts(1_400_000, [1, 12_000, 140]) },
    ]);
    const rows = await annotateKeys(reference, 'chr1-20-C-A', 'chr1-20-C-G', MISSENSE);
    expect(rows.map((row) => row.warnings)).toEqual([null, null, 'gnomad_discordant']);
    expect(rows[2]).toMatchObject({ gnomad_g_af: 0.01, gnomad_e_af: 0.0001 });
  });
});

describe('other sources', () => {
  it.each([
    ['snRNA', 'INNER', 'INNER'],
    ['lnc_RNA', 'RMRP', 'RMRP'],
    ['lnc_RNA', 'INNER', null],
  ])('a %s named %s in an intron is the small RNA %s', async (type, name, expected) => {
    const inner = tabbed(
      `chr1 test gene 44 50 . + . ID=g2;Name=${name}`,
      `chr1 test ${type} 44 50 . + . ID=t3;Parent=g2`,
      'chr1 test exon 44 50 . + . Parent=t3',
    );
    const genes = { kind: 'genes', path: scratchFile('genes.gff3', GFF + inner) };
    const reference = await assembleReference(scratch(), 'rna', { fasta: scratchFile('a.fa', FASTA) }, [
      genes,
    ]);
    const rows = await annotateKeys(reference, 'chr1-45-A-G', MISSENSE);
    expect(rows.map((row) => row.small_rna)).toEqual([expected, null]);
  });

  it.each([
    ['dbsnp', vcf(['NC_000001.11 20 rs12 C A,T . . RS=12']), { dbsnp: 'rs12' }],
    [
      'hgmd',
      vcf(['1 20 CM1 C T . . CLASS=DP;MUT=REF;PHEN="A_trait"', '1 20 CM2 C T . . CLASS=DM?;MUT=ALT']),
      {
        hgmd_effect: 'DM?',
        hgmd_acc: 'CM1&CM2',
        hgmd_phenotype: 'A trait',
        warnings: 'hgmd_reference_allele',
      },
    ],
    [
      'revel',
      'chr,hg19_pos,grch38_pos,ref,alt,aaref,aaalt,REVEL,Ensembl_transcriptid\n1,5,22,A,G,K,E,0.9,E1\n1,20,.,C,T,A,V,0.1,E1\n1,30,20,C,T,A,V,0.7,E1\n',
      { revel: 0.7 },
    ],
    [
      'cadd',
      tabbed(
        '##~CADD~GRCh38-v1.7',
        '#Chrom Pos Ref Alt RawScore PHRED',
        '1 20 C G 1 11',
        '1 20 C T 3.1 24.5',
      ),
      { cadd: 24.5 },
    ],
    [
      'alphamissense',
      tabbed(
        '#~Licensed~under~CC~BY',
        '#CHROM POS REF ALT genome am_pathogenicity am_class',
        'chr1 20 C T hg38 0.81 likely_pathogenic',
      ),
      { alphamissense: 0.81 },
    ],
    [
      'spliceai',
      vcf(['1 20 . C A,T . . SpliceAI=A|ALPHA|0.9|0|0|0|1|2|3|4,T|ALPHA|0.01|0.00|0.35|0.02|-40|9|3|1']),
      { spliceai: 0.35 },
    ],
    [
      'dbnsfp',
      tabbed(
        '#chr pos(1-based) ref alt hg19_pos(1-based) Ensembl_transcriptid SIFT_score SIFT_pred Polyphen2_HVAR_score Polyphen2_HVAR_pred REVEL_score CADD_phred',
        '1 20 C T 99 ENST9;ENST1;ENST8 0.0;0.3;. D;T;. 0.2;.;0.95 B;.;D 0.5;0.4;. 22',
      ),
      {
        sift_pred: 'T',
        sift_score: 0.3,
        polyphen_pred: 'D',
        revel: 0.4,
        cadd: 22,
        not_loaded: expect.not.stringContaining('revel'),
      },
    ],
    [
      'domains',
      tabbed(
        'chr1 15 80 P1 0 + 15 80 0 2 19,15 0,50 . M1-H11;~Kinase',
        'chr1 15 80 P2 0 - 15 80 0 1 65 0 . A1-B2;~Other~strand',
        'chr1 5 80 P3 0 + 5 80 0 2 3,5 0,70 . Around',
      ),
      { domain: 'Kinase' },
    ],
    [
      'constraint',
      tabbed(
        'gene gene_id canonical mane_select lof.pLI lof.oe_ci.upper mis.z_score',
        'OLD 11 false false 0.1 1.9 0',
        'OLD 11 true true 0.99 0.21 NA',
      ),
      { pli: 0.99, loeuf: 0.21, missense_z: null },
    ],
    [
      'hpo',
      tabbed(
        'ncbi_gene_id gene_symbol hpo_id hpo_name frequency disease_id',
        '11 ALPHA HP:0000007 Recessive - OMIM:600001',
        '11 ALPHA HP:0001250 Seizure 0/5 ORPHA:7',
      ),
      { hpo: 'HP:0000007', hpo_diseases: 'OMIM:600001&ORPHA:7', omim: '600001', inheritance: 'AR' },
    ],
    [
      'omim',
      tabbed(
        '#~Generated:~2025-01-02',
        '#~Chromosome Approved~Gene~Symbol Entrez~Gene~ID Phenotypes',
        'chr1 ALPHA 11 Ataxia,~type~2,~600001~(3),~X-linked~recessive;~{Risk}~(2)',
      ),
      { omim: '600001 Ataxia, type 2&{Risk}', inheritance: 'XLR' },
    ],
    [
      'civic',
      tabbed(
        'molecular_profile molecular_profile_id disease therapies evidence_type evidence_direction evidence_level significance',
        'ALPHA~A2V 1 Melanoma Drug Predictive Does~Not~Support A Resistance',
        'ALPHA~A2V~AND~BETA~G1D 2 Melanoma Drug Predictive Supports A Resistance',
        'ALPHA~A2 3 "Lung~""NOS""" Drug Predictive Supports C Response',
        'ALPHA~A2V 1 Melanoma Drug Predictive Supports B Response',
      ),
      {
        civic_level: 'B',
        civic: 'B: Predictive, Response, Melanoma (Drug)&C: Predictive, Response, Lung "NOS" (Drug)',
      },
    ],
  ])('reads %s', async (kind, text, expected) => {
    const [row] = await rowsFrom(kind, text, MISSENSE);
    expect(row).toMatchObject(expected);
    expect(row.not_loaded.split('&')).not.toContain(kind);
  });

  it("says where a site's own column is not loaded", async () => {
    const [columns, regions] = [
      [{ name: 'place', type: 'terms', field: '4' }],
      scratchFile('regions.bed', 'chr1\t10\t40\n'),
    ];
    const reference = await tinyReference([{ kind: 'custom', text: 'chr1\t0\t5\thot\n', columns, regions }]);
    const rows = await annotateKeys(reference, MISSENSE, 'chr1-70-G-A');
    expect(rows.map((row) => row.not_loaded.includes('custom'))).toEqual([false, true]);
  });

  it("adds a site's own columns from a VCF, a table and a BED", async () => {
    const header = ['##INFO=<ID=N,Number=A,Type=Integer,Description="">'];
    const reference = await tinyReference([
      {
        kind: 'custom',
        text: vcf(['1 20 . C A,T . . N=4,9'], { header }),
        columns: [{ name: 'seen', type: 'integer', field: 'N' }],
      },
      {
        kind: 'custom',
        text: 'Our scores\nChr;Position;Ref;Alt;Note;Score\r\n"chr1";"20";C;T;"a; b";0,25\r\n',
        columns: [{ name: 'score', type: 'decimal', field: 'score' }],
      },
      {
        kind: 'custom',
        text: 'chr1\t19\t20\thot\nchr1\t20\t21\tbeside\n',
        columns: [{ name: 'place', type: 'terms', field: '4' }],
      },
    ]);
    expect((await annotateKeys(reference, MISSENSE, 'chr1-70-G-A')).map((row) => row.extra)).toEqual([
      { seen: 9, score: 0.25, place: 'hot' },
      { seen: null, score: null, place: null },
    ]);
  });
});
