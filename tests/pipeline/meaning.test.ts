// What a call means beside its neighbours, inside a longer allele, and on a gene's other clinical transcript.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { takeSharedCodon } from '../../src/genomics/annotation/shared-codons.js';
import { annotateCalls } from '../../src/pipeline/annotate.js';
import { resolveReference } from '../../src/pipeline/references/registry.js';
import { annotateKeys, FASTA, GFF, tabbed, tinyReference, vcf } from '../support/annotation.js';
import { scratch, scratchFile } from '../support/files.js';

const known = await tinyReference([
  {
    kind: 'clinvar',
    text: vcf([
      '1 19 1 G A . . CLNSIG=Benign',
      '1 20 2 C T . . CLNSIG=Pathogenic',
      '1 20 3 CT TG . . CLNSIG=Likely_benign',
      '1 21 4 TA T . . CLNSIG=Likely_pathogenic',
      '1 28 5 G T . . CLNSIG=Uncertain_significance',
      '1 28 6 GAC TAA . . CLNSIG=Pathogenic',
    ]),
  },
  { kind: 'hgmd', text: vcf(['1 32 CM1 A G . . CLASS=DM']) },
]);

async function rowsOf(records, { reference = known, header = [], chrom = 'chr1' } = {}) {
  const text = vcf(
    records.map((record) => `${chrom} ${record}`),
    { samples: 'S', header },
  );
  const job = {
    calls: scratchFile('calls.vcf', text),
    reference,
    transcripts: [],
    outVcf: join(scratch(), 'out.vcf.gz'),
  };
  const context = { home: scratch(), signal: new AbortController().signal, log: () => {} };
  const rows = [];
  for await (const batch of annotateCalls(job, context)) rows.push(...batch);
  return rows;
}

describe('a known variant', () => {
  it.each([
    ['19-GC-AT', 'Pathogenic', 'known_by_part'],
    ['20-CTAA-TTAG', 'Pathogenic', 'known_by_part'],
    ['20-CTAAATGG-TTAAATG', 'Pathogenic', 'known_by_part'],
    ['19-GCTA-ACT', 'Likely_pathogenic', 'known_by_part'],
    ['28-GACTA-TAATC', 'Pathogenic', 'known_by_part'],
    ['19-GCT-ACC', null, null],
    ['20-CT-TG', 'Likely_benign', null],
    ['19-GCTAAATGG-CTACCCATC', null, null],
  ])('inside %s makes it %s', async (key, clinvar_CLNSIG, warnings) => {
    expect(await annotateKeys(known, `chr1-${key}`)).toMatchObject([{ clinvar_CLNSIG, warnings }]);
  });

  it('of HGMD is found inside an allele too', async () => {
    expect(await annotateKeys(known, 'chr1-32-AC-GT')).toMatchObject([
      { hgmd_effect: 'DM', hgmd_acc: 'CM1' },
    ]);
  });

  it.each([
    ['0|1:28', '0|1:28', ['6', null]],
    ['1/1', '0/1', ['5', '6']],
    ['1/1', '1/1', ['6', null]],
    ['0|1:28', '1|0:28', ['5', null]],
    ['0/1', '0/1', ['5', null]],
  ])('that was called as two, %s and %s, gives the records %j', async (first, second, ids) => {
    const rows = await rowsOf([`28 . G T . . . GT:PS ${first}`, `30 . C A . . . GT:PS ${second}`]);
    expect(rows.map(({ clinvar_id }) => clinvar_id)).toEqual(ids);
  });

  it('is found when its two calls come in different batches', async () => {
    const before = Array.from({ length: 127 }, () => '1 . G A . . . GT 0/0');
    const rows = await rowsOf([...before, '28 . G T . . . GT 1|0', '30 . C A . . . GT 1|0']);
    expect(rows[0]).toMatchObject({
      clinvar_CLNSIG: 'Pathogenic',
      warnings: 'codon_shared&known_with_neighbour',
    });
  });
});

// Asp5 is GAC at 28-30: G>T alone gives Tyr, C>A alone gives Glu, and both give a stop.
describe('two changes in a codon', async () => {
  const reference = await tinyReference();
  const STOP = { impact: 'HIGH', func: 'stop_gained&missense_variant', warnings: 'codon_shared' };
  const ALONE = { impact: 'MODERATE', func: 'missense_variant', warnings: null };
  const UNSURE = { ...ALONE, warnings: 'codon_phase_unknown' };

  it.each([
    ['0|1:28', '0|1:28', [STOP, STOP]],
    ['1/1', '1/1', [STOP, STOP]],
    ['1', '1', [STOP, STOP]],
    ['0/1', '1/1', [STOP, ALONE]],
    ['0|1:28', '1|0:28', [ALONE, ALONE]],
    ['0|1:28', '0|1:30', [UNSURE, UNSURE]],
    ['0/1', '0/1', [UNSURE, UNSURE]],
  ])('as %s and %s are a stop only on the copies that have both', async (first, second, expected) => {
    const records = [`28 . G T . . . GT:PS ${first}`, `30 . C A . . . GT:PS ${second}`];
    expect(await rowsOf(records, { reference })).toMatchObject(expected);
  });

  it.each([
    [['28 . G T', '30 . C A'], 'HIGH', 'stop_gained', 'p.Asp5Ter'],
    // AAA>TAA is a stop, which the neighbour turns into TCA.
    [['22 . A T', '23 . A C'], 'HIGH', 'missense_variant', 'p.Lys3Ser'],
  ])('%j show as %s, and are classified as %s', async (sites, impact, term, protein) => {
    const [row] = await rowsOf(
      sites.map((site) => `${site} . . . GT 1|0`),
      { reference },
    );
    const annotator = await Annotator.open(reference);
    const [target] = await annotator.annotate([row]).finally(() => annotator.close());
    takeSharedCodon(target, row);
    expect(row.impact).toBe(impact);
    expect(target.effects[0]).toMatchObject({ term, columns: { protein } });
  });
});

describe("a gene's second transcript, which keeps the intron,", () => {
  const withSecond = (tag) =>
    resolveReference(scratch(), {
      reference: scratchFile('tiny.fa', FASTA),
      genes: scratchFile(
        'genes',
        GFF +
          tabbed(
            `chr1 test mRNA 11 90 . + . ID=t3;Parent=g1;transcript_id=NM_3.1;tag=${tag}`,
            'chr1 test exon 11 90 . + . Parent=t3',
            'chr1 test CDS 16 90 . + 0 Parent=t3',
          ),
      ),
    });

  it('names a variant that is worse on it, if it is MANE Plus Clinical', async () => {
    expect(
      await annotateKeys(await withSecond('MANE~Plus~Clinical'), 'chr1-43-C-T', 'chr1-20-C-T', 'chr1-35-G-A'),
    ).toMatchObject([
      {
        transcript: 'NM_3.1',
        protein: 'p.Arg10Ter',
        impact: 'HIGH',
        warnings: expect.stringContaining('mane_plus_clinical'),
      },
      { transcript: 'NM_1.2', impact: 'MODERATE', warnings: null },
      { transcript: 'NM_1.2', func: 'splice_donor_variant' },
    ]);
  });

  it('does not otherwise, nor against the choice of a panel', async () => {
    const harmless = { transcript: 'NM_1.2', impact: 'MODIFIER', worst_impact: 'HIGH' };
    expect(await annotateKeys(await withSecond('basic'), 'chr1-43-C-T')).toMatchObject([harmless]);
    const annotator = await Annotator.open(await withSecond('MANE~Plus~Clinical'), { transcripts: ['NM_1'] });
    const [{ row }] = await annotator
      .annotate([{ chrom: 'chr1', pos: 43, ref: 'C', alt: 'T' }])
      .finally(() => annotator.close());
    expect(row).toMatchObject(harmless);
  });
});

it('flags a homozygous call inside a passing deletion of one copy, and no other', async () => {
  const rows = await rowsOf([
    '15 . C <DEL> . PASS END=25 GT 0/1',
    '15 . C G . . . GT 1/1',
    '25 . T A . . . GT 1/1',
    '26 . G A . . . GT 1/1',
    '40 . C <DEL> . weak END=50 GT 0/1',
    '45 . A G . . . GT 1/1',
  ]);
  expect(rows.filter(({ flags }) => flags === 'opposite_deletion').map(({ pos }) => pos)).toEqual([25]);
});

it.each([
  [16_569, 16_571, 'other_mitochondrion'],
  [16_571, 16_571, 'other_mitochondrion'],
  [16_569, 16_569, null],
])(
  'on a mitochondrion of %i bases, a file that has %i gets the warning %s',
  async (own, stated, warnings) => {
    const reference = await resolveReference(scratch(), {
      reference: scratchFile('mt.fa', `>chrM\n${'A'.repeat(own)}\n`),
    });
    const header = [`##contig=<ID=chrM,length=${stated}>`];
    expect(await rowsOf(['3244 . A G . . . GT 1'], { reference, header, chrom: 'chrM' })).toMatchObject([
      { warnings, hgvs_g: warnings ? null : 'chrM:m.3244A>G' },
    ]);
  },
);
