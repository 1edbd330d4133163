import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { genomeOf } from '../../../src/genomics/genome.js';
import { Coverage } from '../../../src/genomics/quality/coverage.js';
import { formatGff3, plantGene } from '../../../src/genomics/synthetic/genes.js';
import { syntheticSequences } from '../../../src/genomics/synthetic/genome.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { COVERAGE_FILES, readCoverageTable } from '../../../src/pipeline/coverage/tables.js';
import { writeGaps } from '../../../src/pipeline/coverage/write.js';
import { measureQuality } from '../../../src/pipeline/qc/measure.js';
import { resolveReference } from '../../../src/pipeline/references/registry.js';
import { scratch } from '../../support/files.js';
import { collect } from '../../support/text-files.js';
import { genomeFiles, jobOn, simulatedResult } from '../qc/support.js';

describe('coverage of a gene', () => {
  const random = new Random(3);
  const sequences = syntheticSequences(random, { chr1: 12_000 });
  const gene = plantGene(sequences, random, {
    symbol: 'SYNTH1',
    chrom: 'chr1',
    start: 1000,
    strand: '-',
    exonCount: 5,
  });
  plantGene(sequences, random, { symbol: 'SYNTH2', chrom: 'chr1', start: 8000, strand: '+', exonCount: 2 });
  const [first, omitted, uncaptured, duplicated, last] = gene.cds;
  sequences.pseudogene = sequences.chr1.slice(duplicated.start - 500, duplicated.end + 500);
  const genome = genomeOf(sequences);
  const targetOf = ({ chrom, start, end }) => ({ chrom, start: start - 10, end: end + 10, name: '=1+1' });
  let qc, table, folder;

  beforeAll(async () => {
    const { fasta, bed } = await genomeFiles(sequences, [first, uncaptured, duplicated, last].map(targetOf));
    const [genes, clinvar] = [join(scratch(), 'genes.gff3'), join(scratch(), 'clinvar.vcf')];
    writeFileSync(genes, formatGff3([gene]));
    const record = (pos, id, significance) => {
      const ref = genome.bases('chr1', pos - 1, pos);
      return `1\t${pos}\t${id}\t${ref}\t${random.otherBase(ref)}\t.\t.\tCLNSIG=${significance}\n`;
    };
    const records = [
      record(uncaptured.start + 5, 1, 'Conflicting_classifications_of_pathogenicity'),
      record(uncaptured.start + 9, 2, 'Pathogenic/Likely_pathogenic|risk_factor'),
      record(omitted.start - 2, 3, 'Pathogenic'),
      record(omitted.start - 1, 4, 'Likely_pathogenic'),
      record(first.start + 5, 5, 'Pathogenic'),
    ];
    writeFileSync(
      clinvar,
      `##fileformat=VCFv4.1\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n${records.join('')}`,
    );

    // The omitted exon has reads, as a neighbour of a probe would; nothing is called there all the same.
    const design = { targets: [first, omitted, duplicated, last].map(targetOf) };
    const { context, facts } = await simulatedResult(fasta, {
      genome,
      people: [{ variants: [] }],
      design,
      depth: 90,
    });
    const job = await jobOn(fasta, { bed, panel: { genes: ['synth1', 'NOSUCH'] } });
    job.reference = await resolveReference(context.home, { reference: fasta, genes, clinvar });
    qc = await measureQuality(job, context, facts);
    folder = context.resultFolder;
    table = (name) => collect(readCoverageTable(join(folder, COVERAGE_FILES[name])));
  });

  it('lists each kind of gap with its splice sites and the pathogenic variants in it', async () => {
    const spliced = ({ start, end }) => ({ start: start - 2, end: end + 2 });
    const gaps = (await table('gaps')).filter(({ exon }) => exon !== null);
    expect(gaps).toMatchObject([
      { ...spliced(duplicated), exon: 4, reason: 'ambiguous', pathogenic_count: 0, pathogenic: null },
      {
        ...spliced(uncaptured),
        exon: 3,
        reason: 'low_depth',
        min_dp: 0,
        pathogenic: expect.stringMatching(/^\d+:.>.:2$/),
      },
      {
        ...spliced(omitted),
        exon: 2,
        reason: 'not_targeted',
        gene: 'SYNTH1',
        pathogenic: expect.stringMatching(/^\d+:.>.:4$/),
      },
    ]);
    expect(gaps[2].min_dp).toBeGreaterThan(20);
    expect(qc.coverage).toMatchObject({ genes: 1, missing_genes: ['NOSUCH'], pathogenic_in_gaps: 2 });
    expect(qc.checks).toContainEqual(expect.objectContaining({ name: 'genes_found', verdict: 'warn' }));
  });

  it('gives a gene the figures of its exons together', async () => {
    const exons = (await table('exons')).filter(({ region }) => region === 'CDS');
    expect(exons.map(({ exon, percent_at_min_depth }) => [exon, percent_at_min_depth])).toEqual([
      [5, 100],
      [4, 0],
      [3, 0],
      [2, 100],
      [1, 100],
    ]);
    const [whole, mRNA, cds] = await table('genes');
    const total = (value) => exons.reduce((sum, exon) => sum + value(exon), 0);
    expect(cds.mean_dp).toBeCloseTo(
      total(({ mean_dp, bases }) => mean_dp * bases) / total(({ bases }) => bases),
      1,
    );
    expect([whole.bases, mRNA.bases]).toEqual([gene.end - gene.start, cds.bases + 120]);
  });

  it("keeps a target's name as text for a spreadsheet", async () => {
    expect(readFileSync(join(folder, 'coverage.tsv'), 'utf8')).toContain("\t'=1+1\tSYNTH1\t");
    expect((await table('targets'))[0].name).toBe('=1+1');
  });
});

it('lists tens of thousands of gaps in order, and counts once the bases that two genes share', async () => {
  const LENGTH = 60_000;
  const geneOver = (gene, chrom, start) => {
    const whole = { chrom, start, end: LENGTH };
    return { ...whole, gene, id: gene, exons: [{ number: 1, whole, coding: whole, required: whole }] };
  };
  const transcripts = [
    geneOver('LAST', 'chr2', 0),
    geneOver('INNER', 'chr1', 20_001),
    geneOver('OUTER', 'chr1', 0),
  ];
  const coverage = new Coverage({ targets: [], called: transcripts, transcripts, minDepth: 20 });
  // Two bases of every four have no reads.
  const depth = Uint32Array.from({ length: LENGTH }, (_, at) => (at % 4 < 2 ? 0 : 30));
  for (const tally of coverage.tallies)
    tally.add({ chrom: tally.chrom, start: 0, end: LENGTH, depth, ambiguous: new Uint32Array(LENGTH) });

  const folder = scratch();
  const batches = [...coverage.gaps({ contigs: [{ name: 'chr1' }, { name: 'chr2' }] })];
  expect(batches.length).toBeGreaterThan(2);
  expect(await writeGaps(folder, batches, false)).toEqual({
    gaps: 40_000,
    gap_bases: LENGTH,
    pathogenic_in_gaps: null,
  });

  const written = await collect(readCoverageTable(join(folder, COVERAGE_FILES.gaps)));
  expect(written).toHaveLength(40_000);
  expect(written.filter(({ gene }) => gene === 'INNER')).toHaveLength(10_000);
  expect(written).toEqual(written.toSorted((a, b) => a.chrom.localeCompare(b.chrom) || a.start - b.start));
});
