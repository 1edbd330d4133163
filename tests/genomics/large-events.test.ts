import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { formatBriefCell, formatCell } from '../../src/core/format/variant-cell.js';
import { directionOf } from '../../src/core/variants/cnv-criteria.js';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { nullEvent } from '../../src/genomics/classification/null-event.js';
import { extentOf } from '../../src/genomics/consequences/extent.js';
import { assessCnv, gatherCnvEvidence } from '../../src/genomics/classification/cnv.js';
import { prepareSource } from '../../src/pipeline/references/prepare-source.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';
import { tabbed, vcf } from '../support/annotation.js';
import { scratch, scratchFile } from '../support/files.js';
import {
  clinvarSummary,
  dosageOfGenes,
  dosageOfRegions,
  EVENT_FASTA,
  EVENT_GFF,
} from '../support/large-events.js';

const open = async (sources: string[][]) => {
  const given = [['genes', EVENT_GFF], ...sources].map(([kind, text]) => ({
    kind,
    path: scratchFile(kind, text),
  }));
  return Annotator.open(
    await assembleReference(scratch(), 'events', { fasta: scratchFile('events.fa', EVENT_FASTA) }, given),
  );
};

let annotator: Annotator;
beforeAll(async () => {
  annotator = await open([
    ['dosage', dosageOfGenes('LONG 31 3 0', 'BACK 32 30 3')],
    ['dosage', dosageOfRegions('Harmless chr3:10001-11500 40 40', 'Unplaced tbd 3 3')],
    ['cytobands', tabbed('chr3 0 2500 p26.3 gneg', 'chr3 2500 12000 p26.2 gpos50')],
    ['hpo', tabbed('ncbi_gene_id gene_symbol hpo_id', '31 LONG HP:0000006', '32 BACK HP:0000007')],
    [
      'gnomad_sv',
      vcf([
        'chr3 1500 . N <DEL> . PASS END=2900;SVTYPE=DEL;AF=0.002;GRPMAX_AF=0.004;N_HOMALT=1',
        'chr3 3200 . N <DEL> . PASS END=3990;SVTYPE=DEL;AF=0.3',
        'chr3 3900 . N <DEL> . LOW_CALL_RATE END=4300;SVTYPE=DEL;AF=0.3',
        'chr3 6000 . N <INS:ME:ALU> . PASS END=6001;SVTYPE=INS;AF=0.2',
        'chr3 7900 . N <DEL> . PASS END=8300;SVTYPE=DEL;AF=0.02',
      ]),
    ],
    ['gnomad_cnv', vcf(['chr3 6900 . N <DUP> . FAIL END=9200;SVTYPE=DUP;SF=0.02;afr_SF=0.05;fin_SF=0.2'])],
    [
      'clinvar_sv',
      clinvarSummary(
        'Deletion Pathogenic 3 2001 2100',
        'copy~number~loss Benign 3 1900 3100',
        'Deletion Pathogenic 3 100 11900',
      ),
    ],
  ]);
});
afterAll(() => annotator.close());

/** `DEL 2001-2100`, and `DEL 2001-2100 1101-3000` with the most that it may reach. */
async function annotated(text: string, more = {}, by = annotator) {
  const [type, ...spans] = text.split(' ');
  const [[first, end], [outer_start, outer_end] = []] = spans.map((span) => span.split('-').map(Number));
  const allele = {
    chrom: 'chr3',
    pos: first - 1,
    ref: 'N',
    alt: `<${type}>`,
    end,
    outer_start,
    outer_end,
    ...more,
  };
  return (await by.annotate([allele]))[0];
}
async function rowOf(text: string, more = {}) {
  const { row, allele } = await annotated(text, more);
  return { ...row, ...allele };
}

describe('what an event takes', () => {
  it.each([
    ['DEL 1501-2500', 'deletion, exon 2, out of frame'],
    ['DEL 2501-3500', 'deletion, exon 3, in frame'],
    ['DEL 1501-4500', 'deletion, exons 2-4, in frame'],
    ['DEL 2004-3088 1101-4000', 'deletion, exons 2-3, out of frame'],
    ['DEL 3001-4100 2101-4100', 'deletion, exon 3, part of exon 4'],
    ['DEL 4021-4080', 'deletion, part of exon 4, in frame'],
    ['DEL 2051-3030', 'deletion, part of exon 2, part of exon 3, out of frame'],
    ['DEL 3001-3090 1101-4000', 'deletion, exon 3, may reach exons 2-3'],
    ['DEL 501-1500', 'deletion, exon 1'],
    ['DEL 1036-5155 1-7000', 'deletion, whole gene'],
    ['DEL 3201-3900', 'deletion, intron 3'],
    ['DUP 7501-8500', 'duplication, exon 2, out of frame if in tandem'],
    ['DEL 6501-8500', 'deletion, exons 2-3'],
    ['DEL 3501-9500', 'deletion, BACK: whole gene; LONG: exons 4-5'],
    ['INS:ME:ALU 4051-4050', 'insertion of Alu, exon 4'],
  ])('%s: %s', async (event, words) => {
    expect(formatCell(await rowOf(event), 'func', 'en')).toBe(words);
  });

  it('is told with every gene, and with the diseases of each', async () => {
    const row = await rowOf('DEL 3501-9500');
    expect(formatCell(row, 'gene', 'en')).toBe('BACK, LONG');
    expect(formatBriefCell(row, 'cdna', 'en')).toBe('DEL 6 kb');
    expect(formatCell(row, 'func', 'ru')).toBe('делеция, BACK: весь ген; LONG: экзоны 4-5');
    expect(row).toMatchObject({
      cdna: null,
      sv_length: 6000,
      inheritance: 'AR&AD',
      haploinsufficiency: 'BACK: 30&LONG: 3',
    });
  });
});

describe('its names', () => {
  it('have uncertain ends in brackets, on either strand', async () => {
    expect(await rowOf('DEL 2001-3090 1101-4000', { copy_number: 1 })).toMatchObject({
      hgvs_g: 'chr3:g.(1100_2001)_(3090_4001)del',
      cdna: 'c.(60_61)_(250_251)del',
      iscn: expect.stringMatching(/^seq\[custom-\w+\] 3p26\.3p26\.2\(2001_3090\)x1$/),
    });
    expect((await rowOf('DUP 7991-8110 7201-8900')).cdna).toBe('c.(60+100_61-10)_(160+10_161-100)dup');
    expect((await rowOf('DEL 501-1500 401-1600')).cdna).toBe('c.(?_-40)_(60+400_61-400)del');
  });

  it('claim no exact ends for a caller that reads only depth', async () => {
    expect((await rowOf('DEL 2001-2100', { callers: 'CNVkit' })).hgvs_g).toBe('chr3:g.(?_2001)_(2100_?)del');
  });

  it('are those of the same deletion spelt in bases, where its ends are exact', async () => {
    for (const first of [2011, 2012, 2013, 2014, 2015, 8011, 8012, 8013, 8014, 8015]) {
      const ref = annotator.genome.bases('chr3', first - 2, first + 59);
      const [{ row }] = await annotator.annotate([{ chrom: 'chr3', pos: first - 1, ref, alt: ref[0] }]);
      expect(await rowOf(`DEL ${first}-${first + 59}`)).toMatchObject({ hgvs_g: row.hgvs_g, cdna: row.cdna });
    }
  });
});

describe('the sources', () => {
  it.each([
    ['DEL 2001-2100 1101-3000', { gnomad_g_af: 0.002, gnomad_g_max: 0.004, gnomad_g_hom: 1 }],
    ['DEL 2001-2100', { gnomad_g_af: null }],
    ['DUP 1501-2900', { gnomad_g_af: null, clinvar_CLNSIG: null }],
    // The common deletion beside it spares exon 4, and the one that takes it failed gnomAD's filters.
    ['DEL 3201-4050', { gnomad_g_af: null }],
    ['DEL 3901-4300', { gnomad_g_af: null }],
    ['INS:ME:ALU 6011-6010', { gnomad_g_af: 0.2 }],
    ['DUP 7001-9100', { gnomad_e_af: 0.02, gnomad_e_max: 0.05 }],
    ['DEL 1801-2900', { clinvar_CLNSIG: 'Pathogenic', clinvar_stars: 1, clinvar_overlapping: 'Benign(1)' }],
    ['DEL 5001-7100 1-12000', { clinvar_CLNSIG: null, clinvar_overlapping: null }],
    ['DEL 2001-2099', { clinvar_CLNSIG: null, clinvar_overlapping: 'Pathogenic(1)' }],
  ])('of %s give %o', async (event, columns) => {
    expect(await rowOf(event)).toMatchObject(columns);
  });

  it("refuse a file of the other build, by its header or its release's name", async () => {
    const prepare = (kind, name, text, build) =>
      prepareSource({ kind, path: scratchFile(name, text) }, { home: scratch(), build });
    const refusal = { key: 'references:source.otherBuild' };
    const sites = vcf(['1 5 . N <DEL> . PASS END=95;SVTYPE=DEL;AF=0.1']);
    await expect(prepare('gnomad_sv', 'gnomad_v2.1_sv.sites.vcf', sites, 'GRCh38')).rejects.toMatchObject(
      refusal,
    );
    await expect(prepare('dosage', 'regions.tsv', dosageOfRegions(), 'GRCh37')).rejects.toMatchObject(
      refusal,
    );
  });

  it('are called not loaded only where they are those of large events', async () => {
    const bare = await open([['clinvar', vcf(['chr3 5 . A T . . CLNSIG=Benign'])]]);
    const { row } = await annotated('DEL 2001-2100', {}, bare);
    await bare.close();
    expect(row.not_loaded).toBe('clinvar_sv&gnomad_sv&gnomad_cnv&domains&constraint&hpo&omim&civic&dosage');
    expect(formatCell({ ...row, alt: '<DEL>' }, 'clinvar_CLNSIG', 'en')).toBe('?');
    expect(formatCell(await rowOf('DEL 4001-4200'), 'clinvar_CLNSIG', 'en')).toBe('—');
  });

  it.each(['gnomad_sv', 'gnomad_cnv', 'clinvar_sv', 'dosage', 'cytobands'])(
    'refuse small variants as %s',
    async (kind) => {
      await expect(open([[kind, vcf(['chr3 5 . A T . PASS AF=0.1'])]])).rejects.toMatchObject({
        key: expect.stringMatching(/source\.wrong(Kind|Table)/),
      });
    },
  );
});

describe('the ACMG/ClinGen points', () => {
  async function assess(event: string, decided = {}, { by = annotator, deNovo = undefined } = {}) {
    const target = await annotated(event, {}, by);
    const evidence = {
      target,
      direction: directionOf(target.allele.alt),
      deNovo,
      ...(await gatherCnvEvidence(by, target)),
    };
    const { lines, points, pathogenClass } = assessCnv(evidence, decided);
    const met = lines.filter(({ code, suggested }) => suggested.state === 'met' && !/1A|3A/.test(code));
    return [met.map(({ code }) => code).join(' '), points, pathogenClass.slice(0, 6)];
  }

  it.each([
    ['DEL 501-5500', '2A', 1, 'CLASS5'],
    ['DEL 501-1500', '2C-1', 0.9, 'CLASS4'],
    ['DEL 501-1020', '2C-2', 0, 'CLASS3'],
    ['DEL 5171-5500', '2D-1', 0, 'CLASS3'],
    ['DEL 4501-5500', '2D-3', 0.3, 'CLASS3'],
    ['DEL 3501-5500', '2D-4', 0.9, 'CLASS4'],
    ['DEL 1501-2500', '2E', 0.9, 'CLASS4'],
    // In frame, 15% and 5% of the protein.
    ['DEL 2501-3500', '2E', 0.45, 'CLASS3'],
    ['DEL 4021-4050', '2E', 0.3, 'CLASS3'],
    ['DEL 3201-3990', '4O', -1, 'CLASS1'],
    // As common, but in a gene of a recessive disease.
    ['DEL 7901-8300', '', 0, 'CLASS3'],
    ['DEL 10101-11000', '1B 2F', -1.6, 'CLASS1'],
    ['DUP 6501-9500', '2A', 1, 'CLASS5'],
    ['DUP 501-5500', '2H', 0, 'CLASS3'],
    ['DUP 1501-2500', '2I', 0.9, 'CLASS4'],
    ['DUP 2001-2100 1101-3000', '2I', 0.45, 'CLASS3'],
    ['DUP 2501-3500', '', 0, 'CLASS3'],
    ['DUP 501-2500', '2J', 0, 'CLASS3'],
  ])('%s meets %s', async (event, ...expected) => {
    expect(await assess(event)).toEqual(expected);
  });

  it('add to a de novo event', async () => {
    expect(await assess('DEL 1501-2500', {}, { deNovo: 'proved' })).toEqual(['2E 5A', 1.05, 'CLASS5']);
  });

  it.each([
    [3, '2A'],
    [2, ''],
  ])("take %i pathogenic null variants of an unscored gene for '%s'", async (count, met) => {
    const bases = EVENT_FASTA.split('\n')[1];
    const frameshifts = [2010, 2040, 2070]
      .slice(0, count)
      .map(
        (pos) =>
          `chr3 ${pos} ${pos} ${bases.slice(pos - 1, pos + 1)} ${bases[pos - 1]} . . CLNSIG=Pathogenic;CLNREVSTAT=reviewed_by_expert_panel`,
      );
    const by = await open([
      ['dosage', dosageOfGenes('BACK 32 30 3')],
      ['clinvar', vcf(frameshifts)],
    ]);
    expect((await assess('DEL 501-5500', {}, { by }))[0]).toBe(met);
    await by.close();
  });

  it.each([
    ['INS:ME:ALU 2051-2051', 'met'],
    ['INS:ME:ALU 2501-2501', 'not_met'],
    ['INV 1501-2500', 'met'],
    ['INV 501-5500', 'not_met'],
  ])('leave %s to PVS1, which is %s', async (event, state) => {
    const { effects, allele } = await annotated(event);
    expect(nullEvent(effects[0], extentOf(allele), []).state).toBe(state);
  });

  it("take a reviewer's in place of an alternative, and hold the cases to their limit", async () => {
    expect(await assess('DEL 501-1500', { '2A': { score: 1 } })).toEqual(['', 1, 'CLASS5']);
    const cases = { '4A': { score: 0.9 }, '4B': { score: 0.6 } };
    expect(await assess('DUP 501-2500', cases)).toEqual(['2J', 0.9, 'CLASS4']);
  });
});
