import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Predictor } from '../../../src/genomics/consequences/predictor.js';
import { loadGenes } from '../../../src/genomics/genes/gene-model.js';
import { mainTranscript } from '../../../src/genomics/genes/transcript.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { CHR1, GFF, tabbed } from '../../support/annotation.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../../support/files.js';

const load = (text: string, hgnc?: string) =>
  loadGenes({
    sources: [
      { kind: 'genes', path: scratchFile('genes', text) },
      ...(hgnc ? [{ kind: 'hgnc', path: scratchFile('hgnc', hgnc) }] : []),
    ],
  });

const ENSEMBL_GTF =
  'gene_id~"ENSG1";~transcript_id~"ENST1";~transcript_version~"3";~gene_name~"ALPHA";~tag~"basic";~tag~"MANE_Select";';

describe('loadGenes', () => {
  it.each([
    ['RefSeq GFF3', 'NM_1.2', GFF.replaceAll('chr1', 'NC_000001.11')],
    ['GFF3 with children before parents', 'NM_1.2', GFF.trim().split('\n').reverse().join('\r\n')],
    [
      'Ensembl GFF3',
      'ENST1.3',
      tabbed(
        '1 e gene 11 90 . + . ID=gene:ENSG1;Name=ALPHA;gene_id=ENSG1',
        '1 e mRNA 11 90 . + . ID=transcript:ENST1;Parent=gene:ENSG1;Name=ALPHA-201;tag=basic,MANE_Select;transcript_id=ENST1;version=3',
        ...['exon 11 34', 'exon 66 90', 'CDS 16 34', 'CDS 66 82'].map(
          (part) => `1 e ${part} . + 0 Parent=transcript:ENST1`,
        ),
      ),
    ],
    [
      'a GTF without gene or transcript lines',
      'ENST1.3',
      tabbed(
        ...['exon 11 34', 'exon 66 90', 'CDS 16 34', 'CDS 66 79', 'stop_codon 80 82'].map(
          (part) => `1 e ${part} . + 0 ${ENSEMBL_GTF}`,
        ),
      ),
    ],
  ])('reads %s', async (_, id, text) => {
    const [gene] = (await load(text)).genesAt('chr1', 50, 51);
    expect(gene.symbol).toBe('ALPHA');
    expect(mainTranscript(gene)).toMatchObject({
      id,
      chrom: '1',
      rank: 'mane_select',
      exons: [
        { start: 10, end: 34 },
        { start: 65, end: 90 },
      ],
      cds: { start: 15, end: 82 },
      difference: null,
    });
  });

  it('gives the same model from its cache, and puts a chosen transcript first in any version', async () => {
    const [home, sources] = [scratch(), [{ kind: 'genes', path: scratchFile('genes', GFF) }]];
    const [fresh, cached] = [await loadGenes({ sources }, { home }), await loadGenes({ sources }, { home })];
    expect(cached.genes).toEqual(fresh.genes);
    expect(mainTranscript(cached.genes[0], ['NR_2.7']).id).toBe('NR_2.1');
    expect(cached.transcriptsNamed('enst1')[0].id).toBe('NM_1.2');
  });

  it.each([
    ['1 substitution', '', 'substitution'],
    ['2 substitutions%2C 1 non-frameshifting indel', '', 'utr_indel'],
    ['1 frameshift', '1 frameshift', 'indel'],
  ])("reads RefSeq's note of %s", async (transcript, protein, difference) => {
    const note = (what: string, text: string) =>
      text && `Note=The RefSeq ${what} has ${text} compared to this genomic sequence;`;
    const text = GFF.replace('ID=t1;', `ID=t1;${note('transcript', transcript)}`).replace(
      '0\tParent',
      `0\t${note('protein', protein)}Parent`,
    );
    expect((await load(text)).genes[0].transcripts[0].difference).toBe(difference);
  });

  it('finds a gene by an old symbol, and lets a current symbol win over an alias', async () => {
    const gene = (symbol: string, id: number) => [
      `1 t gene ${id} 90 . + . ID=${symbol};Name=${symbol};Dbxref=GeneID:${id}`,
      `1 t exon ${id} 90 . + . Parent=${symbol}`,
    ];
    const model = await load(
      tabbed(...gene('C12orf65', 1), ...gene('TAP2', 2), ...gene('SEC14L3', 3)),
      'hgnc_id\tsymbol\talias_symbol\tprev_symbol\tentrez_id\n' +
        'HGNC:1\tMTRFR\t\t"C12orf65|SPG55"\t1\nHGNC:2\tTAP2\t\t\t2\nHGNC:3\tSEC14L3\t"TAP2|TAP1"\t\t3\nHGNC:4\tTAP1\t\t\t4\n',
    );
    const found = (name: string) => model.genesNamed(name).map(({ symbol }) => symbol);
    expect(['c12orf65', 'SPG55', 'HGNC:1', 'TAP2', 'TAP1', 'NONE'].map(found)).toEqual([
      ['MTRFR'],
      ['MTRFR'],
      ['MTRFR'],
      ['TAP2'],
      [],
      [],
    ]);
  });

  it.each([
    [`${GFF}chr1\ttest\texon\t5\n`, { key: 'annotation:genes.badLine', params: { line: 9 } }],
    [GFF.replace('11\t34', '11.5\t34'), { key: 'annotation:genes.badLine', params: { line: 3 } }],
    [GFF.replace('11\t34', '34\t11'), { key: 'annotation:genes.badLine', params: { line: 3 } }],
    ['##gff-version 3\n', { key: 'annotation:genes.empty' }],
  ])('refuses bad input %#', async (text, failure) => {
    await expect(load(text)).rejects.toMatchObject(failure);
  });

  it('reads a damaged file to a model that can be used, or refuses it clearly', async () => {
    const cells = GFF.split(/([\t\n;=])/);
    const damage = fc.tuple(
      fc.nat(cells.length - 1),
      fc.constantFrom('', '.', '-', '1', '20', '1.5', '500', 't1', 'g1', 'CDS', 'exon', '%', '\n'),
    );
    const genome = genomeOf({ chr1: CHR1 });
    await fc.assert(
      fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 4 }), async (changes) => {
        const text = changes.reduce((parts, [at, value]) => parts.with(at, value), cells).join('');
        const model = await load(text).catch((error) => void expect(error.kind).toBe('input'));
        const predictor = model && new Predictor(genome, model, { assembly: 'custom' });
        for (const { columns } of predictor?.predict({ chrom: 'chr1', pos: 21, ref: 'TA', alt: 'T' })
          .effects ?? [])
          expect(`${columns.cdna} ${columns.protein} ${columns.func}`).not.toMatch(/undefined|NaN|\d\.\d/);
      }),
      { numRuns: 500 },
    );
  });

  it.runIf(hasSharedData)("reads the publishers' own lines", async () => {
    const sources = ['refseq', 'ensembl'].map((name) => ({
      kind: 'genes',
      path: sharedData('annotation', `genes.${name}.gff3`),
    }));
    const model = await loadGenes({ sources });
    const outline = (name: string) =>
      model.genesNamed(name).map(({ transcripts }) => [transcripts[0].id.split('.')[0], transcripts.length]);
    expect(['BRCA2', 'FANCD1', 'TP53', 'PALB2', 'MT-CO1'].flatMap(outline)).toEqual([
      ['NM_000059', 6],
      ['NM_000059', 6],
      ['ENST00000269305', 40],
      ['ENST00000261584', 29],
      ['COX1', 1],
    ]);
    expect(model.genesAt('chrM', 0, 16569)).toHaveLength(37);
  });
});
