// Repeats: read from their callers' files, and judged by each locus's own thresholds.
import { describe, expect, it } from 'vitest';
import { parseRepeatAlleles, printRepeatAlleles } from '../../src/core/findings/repeat-alleles.js';
import { Repeats } from '../../src/genomics/annotation/repeats.js';
import { ImportReader } from '../../src/genomics/formats/vcf/imported-calls.js';
import { openVcf } from '../../src/genomics/formats/vcf/reader.js';
import { readRepeatLoci } from '../../src/genomics/sources/tables/repeat-loci.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { tabbed, vcf } from '../support/annotation.js';
import { hasSharedData, scratchFile, sharedData } from '../support/files.js';

async function callsOf(path) {
  const { header, records } = await openVcf({ path, name: 'repeats.vcf' });
  const reader = new ImportReader(header, 'repeats.vcf');
  const read = [];
  for await (const batch of records) read.push(...batch.flatMap((record) => reader.read(record)));
  return [...read, ...reader.rest()].map(({ call }) => call);
}
const written = (...records) => scratchFile('repeats.vcf', vcf(records, { samples: 'S' }));

function judge(repeats, call) {
  const target = { allele: call, row: { gene: null, genes: null } };
  repeats.annotate(target, repeats.locusOf(call.chrom.replace('chr', ''), call));
  return { ...target.row, hz: target.allele.hz };
}
const thresholds = (path) => Repeats.open({ assembly: 'GRCh38', sources: [{ kind: 'repeats', path }] });

describe('reading', () => {
  const hunter = (alt, sample) =>
    `chr1 100 . C ${alt} . PASS END=130;REF=10;RU=CAG;REPID=A GT:REPCI ${sample}`;
  const trgt = (motifs, sample) =>
    `chr1 100 . CCAG CCAGCAG . . TRID=A;END=130;MOTIFS=${motifs} GT:AL:MC ${sample}`;

  it.each([
    [[hunter('<STR45>', '0/1:10-10/41-60')], 'CAG[10]/CAG[45]', 'het', '10-10/41-60'],
    [[hunter('<STR45>,<STR12>', '1/2:12-12/41-60')], 'CAG[12]/CAG[45]', 'het', '12-12/41-60'],
    [[hunter('<STR31>', '1:31-31')], 'CAG[31]', 'hemi', '31-31'],
    [[hunter('.', '0/0:10-10/10-80')], 'CAG[10]/CAG[10]', 'hom', '10-10/10-80'],
    [[hunter('.', '0/0:.').replace('PASS', 'LowDepth')], 'CAG[10]/CAG[10]', 'hom', '10-10/10-10'],
    [[hunter('.', './.:./.')], '?/?', null, undefined],
    [[trgt('CAG', './1:150:50'), trgt('CAG', '1/.:60:20')], 'CAG[20]/CAG[50]', 'het', '20-20/50-50'],
    [[trgt('CAG', '1/.:60:20')], 'CAG[20]/?', null, '20-20'],
    // Interruptions widen the range.
    [[trgt('CGG', '1/1:93,93:29,29')], 'CGG[29]/CGG[29]', 'hom', '29-31/29-31'],
    [
      [trgt('AAAAG,AAGGG', '0/1:55,2550:11_0,10_500')],
      'AAAAG[11]/AAAAG[10]AAGGG[500]',
      'het',
      '11-11/510-510',
    ],
    [[trgt('AAAAG', '0/1:55,2550:11,10')], 'AAAAG[11]/AAAAG[10]NNNNN[500]', 'het', '11-11/510-510'],
  ])('%j is %s', async (records, repeat_alleles, hz, repeat_range) => {
    expect(await callsOf(written(...records))).toMatchObject([
      { end: 130, repeat_alleles, hz, repeat_range },
    ]);
  });

  it('leaves out a locus that is as the reference', async () => {
    expect(await callsOf(written(hunter('.', '0/0:10-10/10-10')))).toEqual([]);
  });

  it.each([
    [hunter('<STRx>', '0/1:.'), 'ALT'],
    [hunter('<STR5>', '0/2:.'), 'ALT'],
    [trgt('CAG,CCG', '1/1:9,9:3,3'), 'MC'],
  ])('refuses %s by its line', async (record, field) => {
    await expect(callsOf(written(record))).rejects.toMatchObject({ params: { line: 3, field } });
  });

  it('reads back any alleles that it prints', () => {
    const random = new Random(5);
    const run = () => ({ motif: random.bases(random.integer(1, 6)), units: random.integer(1, 900) });
    for (let round = 0; round < 200; round++) {
      const alleles = [round % 7 === 0 ? null : [run()], Array.from({ length: 1 + (round % 3) }, run)];
      expect(parseRepeatAlleles(printRepeatAlleles(alleles))).toEqual(alleles);
    }
  });
});

describe('judging', () => {
  const TABLE = [
    'gene,chrom,start,end,reference_motif,pathogenic_motif,benign_min,benign_max,intermediate_min,intermediate_max,pathogenic_min,pathogenic_max,inheritance,evidence',
    'LONGER,chr1,100,160,CAG,CAG,6,26,27,35,36,250,AD,',
    'GAPPED,chr2,100,160,CCG,CCG,3,44,,,118,694,AD,',
    'RECESSIVE,chr3,100,160,GAA,AAG,5,33,34,55,56,1700,AR,',
    'ON_X,chrX,100,160,CAG,CAG,9,34,,,38,68,XR,',
    'SHORTER,chr4,100,116,TTTG,GTTT,4,4,,,3,3,AD,',
    'EITHER,chr5,100,120,GGCGCGGAGC,AGCGGCGCGG,2,2,,,1,3,AR,',
    'SWITCH,chr6,100,160,AAAAG,AAGGG,0,11,11,200,400,2750,AR,',
    'INSERTED,chr7,100,200,TTTTA,TTTCA,,,,,100,900,AD,',
    'ALANINE,chr8,100,145,GCN,NGC,15,15,,,22,26,AD,',
    'NONE,chr9,100,130,CTG,CTG,10,10,,,,,,',
    'DOUBTED,chr10,100,130,CGG,CGG,6,10,,,11,56,AD,Disputed',
  ].join('\n');
  const at = (chrom, repeat_alleles, repeat_range) => ({
    chrom,
    pos: 100,
    end: 160,
    repeat_alleles,
    repeat_range,
  });

  it.each([
    ['1', 'CAG[17]/CAG[26]', 'normal'],
    ['1', 'CAG[3]/CAG[17]', 'normal'],
    ['1', 'CAG[17]/CAG[35]', 'intermediate'],
    ['1', 'AGC[17]/AGC[36]', 'pathogenic'],
    ['1', 'CTG[17]/CTG[900]', 'pathogenic'],
    ['1', 'CAG[17]CCG[30]/CAG[20]CCG[30]', 'normal'],
    ['1', 'CAG[17]/CAG[33]', 'uncertain', '17-17/30-41'],
    ['1', 'CAG[17]/CAG[10]NNN[80]', 'uncertain'],
    ['1', 'CAG[17]/?', 'not_measured'],
    ['1', 'CAG[40]/?', 'pathogenic'],
    ['1', '?/?', 'not_measured'],
    ['2', 'GCC[7]/GCC[80]', 'uncertain'],
    ['3', 'GAA[9]/GAA[700]', 'carrier'],
    ['3', 'GAA[44]/GAA[700]', 'pathogenic'],
    ['X', 'CAG[45]', 'pathogenic'],
    ['X', 'CAG[20]/CAG[45]', 'carrier'],
    ['4', 'TTTG[3]/TTTG[4]', 'pathogenic'],
    ['4', 'TTTG[4]/TTTG[5]', 'uncertain'],
    ['5', 'GGCGCGGAGC[1]/GGCGCGGAGC[3]', 'pathogenic'],
    ['5', 'GGCGCGGAGC[2]/GGCGCGGAGC[3]', 'carrier'],
    ['6', 'AAAAG[11]/AAAAG[120]', 'normal'],
    ['6', 'AAAAG[11]/AAAAG[800]', 'uncertain'],
    ['6', 'AAGGG[500]/AAAAG[5]AAGGG[800]', 'pathogenic'],
    ['6', 'AARRG[11]/AARRG[72]', 'uncertain'],
    ['6', 'AARRG[600]/AARRG[700]', 'uncertain'],
    ['7', 'TTTTA[20]/TTTTA[31]', 'normal'],
    ['7', 'TTTTA[20]/TTTTA[300]TTTCA[150]', 'pathogenic'],
    ['8', 'GCG[15]/GCG[23]', 'pathogenic'],
    ['9', 'CTG[10]/CTG[25]', 'no_thresholds'],
    ['9', 'CTG[10]/CTG[90]', 'unjudged'],
    ['10', 'CGG[8]/CGG[12]', 'uncertain'],
    ['11', 'CAG[8]/CAG[22]', 'no_thresholds'],
    ['11', 'CAG[8]/CAG[900]', 'unjudged'],
  ])('on chromosome %s, %s is %s', async (chrom, alleles, verdict, range = undefined) => {
    const repeats = await thresholds(scratchFile('loci.csv', TABLE));
    expect(judge(repeats, at(chrom, alleles, range)).repeat_verdict).toBe(verdict);
  });

  it('does not take a filtered call for normal', async () => {
    const repeats = await thresholds(scratchFile('loci.csv', TABLE));
    expect(judge(repeats, { ...at('1', 'CAG[20]/CAG[20]'), filter: 'LowDepth' }).repeat_verdict).toBe(
      'not_measured',
    );
  });

  it('takes two pathogenic alleles of other lengths as homozygous', async () => {
    const repeats = await thresholds(scratchFile('loci.csv', TABLE));
    expect(judge(repeats, at('3', 'GAA[700]/GAA[900]'))).toMatchObject({ hz: 'hom', gene: 'RECESSIVE' });
  });

  it("reads STRchive's JSON as it reads a table, and refuses a bad number by its line", async () => {
    const locus = {
      gene: 'A',
      chrom: 'chr1',
      start_hg38: 5,
      stop_hg38: 20,
      pathogenic_min: 36,
      benign_min: null,
    };
    const motifs = { pathogenic_motif_reference_orientation: ['CAG', 'CAA'] };
    const table = (units) =>
      tabbed(
        'gene chrom start_grch38 end_grch38 pathogenic_motif pathogenic_min',
        `A chr1 5 20 CAG,CAA ${units}`,
      );
    const read = (text) => readRepeatLoci([{ path: scratchFile('loci', text), name: 'loci' }]);
    expect(await read(JSON.stringify([{ ...locus, ...motifs }], null, 2))).toEqual(await read(table(36)));
    await expect(read(table('many'))).rejects.toMatchObject({ params: { line: 2, value: 'many' } });
  });
});

describe.runIf(hasSharedData)('healthy people', () => {
  it.each(['expansionhunter.vcf', 'trgt.vcf.gz'])('have no pathogenic repeat in %s', async (file) => {
    const repeats = await thresholds(sharedData('structural/sources/repeat-thresholds.tsv'));
    const rows = (await callsOf(sharedData('structural', file))).map((call) => ({
      ...call,
      ...judge(repeats, call),
    }));
    expect(rows.filter(({ repeat_verdict }) => /pathogenic|carrier/.test(repeat_verdict))).toEqual([]);
    expect(rows.find(({ gene }) => gene === 'HTT')).toMatchObject({
      repeat_verdict: 'normal',
      repeat_pathogenic: '≥36',
    });
  });
});
