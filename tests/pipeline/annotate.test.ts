import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { annotateCalls } from '../../src/pipeline/annotate.js';
import { resolveReference } from '../../src/pipeline/references/registry.js';
import { resolveVariant } from '../../src/pipeline/resolve-variant.js';
import { annotateKeys, CHR1, FASTA, GFF, tabbed, tinyReference, vcf } from '../support/annotation.js';
import { scratch, scratchFile } from '../support/files.js';

const clinvar = {
  kind: 'clinvar',
  text: vcf(['1 20 7 C T . . CLNSIG=Pathogenic;RS=55', '1 22 8 AA A . . CLNSIG=Benign;RS=66']),
};

async function annotate(records: string[], { transcripts = [], folder = scratch() } = {}) {
  const [outVcf, log, rows] = [join(folder, 'out.vcf.gz'), [], []];
  const job = {
    calls: scratchFile('calls.vcf', vcf(records, { samples: 'S' })),
    reference: await tinyReference([clinvar]),
    transcripts,
    outVcf,
  };
  const context = { home: scratch(), signal: new AbortController().signal, log: (line) => log.push(line) };
  for await (const batch of annotateCalls(job, context)) rows.push(...batch);
  return { rows, outVcf, log };
}

describe('annotateCalls', () => {
  it('gives rows with their calls, and an indexed VCF whose ANN bcftools reads', async () => {
    const { rows, outVcf } = await annotate([
      'chr1 20 . C T,* 50 PASS . GT:AD 0/1:10,8,0',
      'chr2 1 . A C 9 PASS . GT 1/1',
    ]);
    expect(rows).toMatchObject([
      {
        pos: 20,
        hz: 'het',
        allele_depth: 8,
        cdna: 'c.5C>T',
        clinvar_CLNSIG: 'Pathogenic',
        transcripts: [{ protein: 'p.Ala2Val' }, { cdna: 'n.10C>T' }],
      },
      { chrom: 'chr2', hz: 'hom', local: null },
    ]);
    const text = execFileSync('bcftools', [
      'query',
      '-r',
      'chr1:20',
      '-f',
      '%ANN %VARYA_clinvar_CLNSIG',
      outVcf,
    ]).toString();
    expect(text.trim()).toBe(
      'T|missense_variant|MODERATE|ALPHA|HGNC:1|transcript|NM_1.2|protein_coding|1/2|c.5C>T|p.Ala2Val|10/49|5/36|2/11||,' +
        'T|non_coding_transcript_exon_variant|MODIFIER|ALPHA|HGNC:1|transcript|NR_2.1|lnc_RNA|1/1|n.10C>T|||||| Pathogenic,.',
    );
  });

  it("puts the panel's transcript first and still shows the worst impact", async () => {
    const { rows, log } = await annotate(['chr1 20 . C T . . . GT 0/1'], { transcripts: ['NR_2', 'NM_404'] });
    expect(rows[0]).toMatchObject({ transcript: 'NR_2.1', impact: 'MODIFIER', worst_impact: 'MODERATE' });
    expect(log.join()).toContain('NM_404');
  });

  it('counts a variant for each gene nearby, unless it damages another', async () => {
    const beside = tabbed(
      'chr1 test gene 106 110 . + . ID=g2;Name=BETA',
      'chr1 test lnc_RNA 106 110 . + . ID=t3;Parent=g2;transcript_id=NR_3.1',
      'chr1 test exon 106 110 . + . Parent=t3',
    );
    const reference = await tinyReference([{ kind: 'genes', text: beside }]);
    const rows = await annotateKeys(reference, 'chr1-20-C-T', 'chr1-46-C-A', 'chr1-103-G-C');
    expect(rows.map(({ func, genes }) => [func, genes])).toEqual([
      ['missense_variant', 'ALPHA'],
      ['intron_variant', 'ALPHA&BETA'],
      ['downstream_gene_variant', 'ALPHA&BETA'],
    ]);
  });

  // Asp5 is GAC at 28-30: G>T alone gives Tyr, C>A alone gives Glu, and both give a stop.
  it.each([
    ['0|1:28', '0|1:28', 'p.Asp5Ter'],
    ['1/1', '0/1', 'p.Asp5Ter'],
    ['0|1:28', '1|0:28', null],
    ['0|1:28', '0|1:30', null],
    ['0/1', '0/1', null],
  ])(
    'names two changes in a codon as one only when %s and %s are certain to be in cis',
    async (first, second, protein) => {
      const { rows } = await annotate([
        `chr1 28 . G T . . . GT:PS ${first}`,
        `chr1 30 . C A . . . GT:PS ${second}`,
      ]);
      const combined = {
        combined_protein: protein,
        combined_cdna: protein && 'c.13_15delinsTAA',
        worst_impact: protein ? 'HIGH' : 'MODERATE',
      };
      expect(rows).toMatchObject([
        { protein: 'p.Asp5Tyr', ...combined },
        { protein: 'p.Asp5Glu', ...combined },
      ]);
    },
  );

  it('joins a codon that an intron splits, however many records lie between', async () => {
    const between = Array.from({ length: 2500 }, () => 'chr1 50 . C A . . . GT 0/1');
    const { rows } = await annotate(['chr1 34 . G C . . . GT 1|0', ...between, 'chr1 66 . A C . . . GT 1|0']);
    expect(rows).toHaveLength(2502);
    for (const row of [rows[0], rows.at(-1)])
      expect(row).toMatchObject({ combined_cdna: 'c.[19G>C;20A>C]', combined_protein: 'p.Glu7Pro' });
  });

  it('calls a place intergenic only on a contig that has genes', async () => {
    const fasta = scratchFile('long.fa', `>chr1\n${CHR1}${'A'.repeat(6000)}\n`);
    const reference = await resolveReference(scratch(), {
      reference: fasta,
      genes: scratchFile('genes', GFF),
    });
    expect(await annotateKeys(reference, 'chr1-5090-A-C', 'chr1-5091-A-C')).toMatchObject([
      { gene: 'ALPHA', local: 'downstream' },
      { gene: null, local: 'intergenic', impact: 'MODIFIER' },
    ]);
  });

  it('notices a gene model that is not of the genome', async () => {
    const open = async (genes: string) =>
      Annotator.open(
        await resolveReference(scratch(), {
          reference: scratchFile('tiny.fa', FASTA),
          genes: scratchFile('genes', genes),
        }),
      );
    await expect(open(GFF.replaceAll('chr1', 'scaffold'))).rejects.toMatchObject({
      key: 'annotation:genes.otherContigs',
    });
    expect((await open(GFF.replace('CDS\t16', 'CDS\t18'))).warnings).toMatchObject([
      { key: 'annotation:genes.otherGenome' },
    ]);
  });

  it('leaves no VCF when it fails', async () => {
    const folder = scratch();
    await expect(
      annotate(['chr1 20 . C T . . . GT 0/1', 'chr1 x . C T . . . GT 0/1'], { folder }),
    ).rejects.toMatchObject({ kind: 'input' });
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('resolveVariant', async () => {
  const home = scratch();
  const annotator = await Annotator.open(await tinyReference([clinvar], home));
  const keys = async (text: string) =>
    (await resolveVariant(text, annotator, home)).variants.map(({ key }) => key);

  it.each([
    'NM_1.2:c.9del',
    'NM_1.2(ALPHA):c.7delA (p.Lys3fs)',
    'alpha с.8del1',
    'ENST1:c.9del',
    'NR_2.1:n.14del',
    'chr1:g.24del',
    'rs66',
    '1-21-TA-T',
    'chr1:23 AA>A',
    '1\t21\tta\tt',
    'NC_000001.11:23:A:',
  ])('gives one key for %s', async (text) => expect(await keys(text)).toEqual(['1-21-TA-T']));

  it('gives every substitution that makes a protein change', async () => {
    expect(await keys('ALPHA A2V')).toEqual(['1-20-C-T']);
    expect(await keys('ALPHA p.(Trp4Ter)')).toEqual(['1-26-G-A', '1-27-G-A']);
  });

  it('says when it counted along another version of the transcript', async () => {
    expect((await resolveVariant('NM_1.1:c.5C>T', annotator, home)).warnings).toMatchObject([
      { key: 'annotation:resolve.otherVersion' },
    ]);
  });

  it.each([
    ['ALPHA c.5G>T', 'otherBases'],
    ['1-20-G-T', 'otherBases'],
    ['ALPHA c.7_9del2', 'otherBases'],
    ['ALPHA c.37A>T', 'outside'],
    ['ALPHA c.18+1del', 'outside'],
    ['ALPHA c.19+40del', 'outside'],
    ['ALPHA c.9_7del', 'reversed'],
    ['ALPHA c.4_6insT', 'notAdjacent'],
    ['NM_404.1(ALPHA):c.5C>T', 'unknownTranscript'],
    ['NR_2.1:c.5del', 'otherLevel'],
    ['BETA c.5C>T', 'unknownGene'],
    ['7-20-C-T', 'unknownContig'],
    ['rs1', 'unknownRs'],
    ['a mutation', 'unknownForm'],
  ])('refuses %s', async (text, reason) => {
    await expect(keys(text)).rejects.toMatchObject({
      kind: 'input',
      params: { query: text, reason: { key: `annotation:resolve.${reason}` } },
    });
  });
});
