import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { primersOf } from '../../src/genomics/synthetic/library.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { readStructureFor, simulateUmiReads } from '../../src/genomics/synthetic/umi-reads.js';
import { runProgram } from '../../src/pipeline/programs/run.js';
import { redoFromReads } from '../../src/pipeline/sex/redo.js';
import { hasSharedData, sharedData } from '../support/files.js';
import { contextIn, inputFile, jobOf } from '../support/jobs.js';
import { laboratory, spelt } from './laboratory.js';

const amplicon = { chrom: 'chr7', start: 400, end: 520, primerLength: 20 };
const lab = laboratory({ chr7: new Random(1).bases(1000) }, [{ chrom: 'chr7', start: 420, end: 500 }]);
const planted = [lab.snv('chr7', 435), lab.allele('chr7', 465, 15, '')];
const panelWith = (readStructure: string, more = {}) => ({
  preprocessing: { trim: true, readStructure, ...more },
});

// Its reads are longer than the amplicon, and so run through the other end's UMI into the adapter.
describe.each([
  { duplex: true, umiLength: 6, paired: true },
  { duplex: false, umiLength: 12, paired: false },
])('an amplicon with UMIs: %j', async (library) => {
  const variants = planted.map((allele, at) => ({ ...allele, fraction: 0.005, haplotype: at + 1 }));
  const options = { seed: 1, genome: lab.genome, people: [{ variants }], design: { amplicons: [amplicon] } };
  const readStructure = readStructureFor(library)
    .split(' ')
    .slice(0, library.paired ? 2 : 1)
    .join(' ');
  const hotspots = await inputFile(lab.file('hotspots.bed', 'chr7\t449\t450\n'));
  const panel = { ...panelWith(readStructure), hotspots };
  const primers = lab.file('primers.bed', formatBed(primersOf([amplicon])));
  const recipe = { type: 'somat', profile: 'fast', primers, panel } as const;

  it('is called at 0.5%, and gives the same from its stored reads, redone or imported', async () => {
    const files = lab.fastq(
      readStructure,
      simulateUmiReads({ ...options, ...library, depth: 4000, copies: 2 }),
    );
    const reads = [library.paired ? files : { R1: files.R1 }];
    const context = contextIn(lab.home);
    const { qc, passed, result } = await lab.analyse({ ...recipe, reads }, context);
    expect(spelt(passed)).toEqual(spelt(planted));
    expect(Math.max(...passed.map(({ ab }) => ab))).toBeLessThan(0.01);
    expect(qc.umi.molecules / 4000).toBeCloseTo(1, 1);
    expect(qc.umi.unique_depth).toBe(qc.mean_dp);
    expect(qc.umi.percent_duplex).toEqual(library.duplex ? expect.closeTo(60, -1) : null);
    expect(qc.percent_duplication).toBeCloseTo(100 - 100 / qc.umi.mean_family_size, 0);
    expect(qc.hotspots[0].detection_limit).toBeGreaterThan(0.001);
    expect(qc.hotspots[0].detection_limit).toBeLessThan(0.005);
    // The sequencer's qualities, which no consensus base has.
    expect(Math.max(...qc.reads.cycle_quality.R1)).toBeLessThanOrEqual(37);
    if (library.duplex) return;

    const file = await inputFile(result('reads.bam'));
    const imported = await lab.analyse({ ...recipe, reads: { kind: 'alignment', file } });
    expect([spelt(imported.passed), imported.qc.umi]).toEqual([spelt(planted), qc.umi]);
    const job = await jobOf({ ...recipe, fasta: lab.fasta, bed: lab.bed, reads: [] });
    expect(await redoFromReads(job, context)).toEqual(qc);
  });
});

describe.skipIf(!hasSharedData)('real SiMSen-Seq reads', () => {
  const folder = sharedData('tumour/umi_simsen_pik3ca');
  const recipe = {
    type: 'somat',
    fasta: join(folder, 'ref.fa'),
    bed: join(folder, 'targets.bed'),
    reads: [{ R1: join(folder, 'SAMPLE_R1.fastq.gz') }],
  } as const;
  const h1047r = { chrom: 'chr3_PIK3CA', pos: 77, ref: 'A', alt: 'G' };

  it('show H1047R, also from a BAM whose duplicates were only marked', async () => {
    const marked = await lab.analyse({ ...recipe, panel: panelWith('12M16S+T', { consensus: false }) });
    expect(marked.qc.umi).toBeUndefined();
    const path = lab.file('marked.bam', '');
    await runProgram(['samtools', 'view', '-b', '-o', path, marked.result('reads.bam')]);
    const reads = { kind: 'alignment', file: await inputFile(path) } as const;
    const { qc, callOf } = await lab.analyse({ ...recipe, reads, panel: panelWith('12M16S+T') });
    expect(callOf(h1047r).filter).toBe('PASS');
    expect(qc.umi.molecules).toBeGreaterThan(500);
    expect(qc.umi.molecules).toBeLessThan(562);
  });
});

it('names a short read that comes late in a file', async () => {
  const records = Array.from({ length: 5002 }, (_, at) => (at === 5001 ? 'ACGT' : 'ACGTTGCA'.repeat(5)));
  const R1 = lab.file(
    'late.fastq',
    records.map((bases, at) => `@r${at}\n${bases}\n+\n${'F'.repeat(bases.length)}\n`).join(''),
  );
  await expect(lab.analyse({ reads: [{ R1 }], profile: 'fast', panel: panelWith('8M+T') })).rejects.toThrow(
    'late.fastq: the read r5001 has 4 bases',
  );
});

it('takes an empty no-template control', async () => {
  const reads = [{ R1: lab.file('empty.fastq', '') }];
  const sample = { isNoTemplateControl: true };
  const { qc } = await lab.analyse({ reads, sample, profile: 'fast', panel: panelWith('8M+T') });
  expect(qc.verdict).toBe('pass');
});
