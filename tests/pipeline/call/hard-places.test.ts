import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { formatBed } from '../../../src/genomics/formats/bed.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { insertOf, primersOf } from '../../../src/genomics/synthetic/library.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../../src/genomics/synthetic/reads.js';
import { maskOf, prepareAlignerIndex } from '../../../src/pipeline/references/indexes.js';
import { jobOf } from '../../support/jobs.js';
import { laboratory, spelt } from '../laboratory.js';

const random = new Random(16);

it('finds indels at the first base after a primer and the last before one, however they left-align', async () => {
  const amplicons = [0, 1, 2, 3, 4, 5, 6].map((at) => ({
    chrom: 'chr1',
    start: 400 + 600 * at,
    end: 650 + 600 * at,
    primerLength: 19,
  }));
  const inserts = amplicons.map(insertOf);
  const start = random.bases(4800);
  // The first primer ends inside a repeat, so the deletion's own spelling begins under it. The last has only one.
  const chr1 = `${start.slice(0, 412)}TCAGCAGCAGCAGT${start.slice(426, 4018)}TGCTGA${start.slice(4024)}`;
  const lab = laboratory({ chr1 }, inserts);
  const change = (from: number, removed: number, added = '') => ({
    chrom: 'chr1',
    pos: from + 1,
    ref: chr1.slice(from, from + removed),
    alt: added,
    fraction: 0.5,
  });
  const variants = [
    change(inserts[0].start, 3),
    change(inserts[1].start, 40),
    change(inserts[6].start, 4),
    change(inserts[2].end - 4, 4),
    change(inserts[3].end - 30, 30),
    change(inserts[4].start, 1, `GATTACAGGCTTAACCGGTATGCA${chr1[inserts[4].start]}`),
    change(inserts[5].end - 1, 1, `${chr1[inserts[5].end - 1]}TTGACC`),
  ];
  const pairs = simulateReads({
    seed: 1,
    genome: lab.genome,
    people: [{ variants }],
    design: { amplicons },
    depth: 60,
  });
  const primers = lab.file('primers.bed', formatBed(primersOf(amplicons)));
  const { passed } = await lab.analyse({ reads: [lab.fastq('ampl', pairs)], primers });
  expect(spelt(passed)).toEqual(
    spelt(variants.map(({ pos, ref, alt }) => lab.allele('chr1', pos, ref.length, alt))),
  );
  expect(passed.map(({ hz }) => hz)).toEqual(Array(7).fill('het'));
});

it('reads chrM as a circle, and takes its N for no base', async () => {
  const chrM = `${random.bases(3102)}CTACNTTCA${random.bases(13_458)}`;
  const around = (start: number, end: number) => ({ chrom: 'chrM', start, end });
  const lab = laboratory({ chrM }, [around(0, 60), around(3050, 3150), around(16_500, 16_569)]);
  // The molecule, cut open 400 bases before the origin.
  const genome = genomeOf({ chrM: chrM.slice(-400) + chrM.slice(0, 3600).replace('N', '') });
  const alleles = [lab.snv('chrM', 2), lab.snv('chrM', 3106), lab.snv('chrM', 16_569)];
  const variants = alleles.map((allele, at) => ({
    ...allele,
    pos: (allele.pos + 400) % 16_569,
    fraction: 0.1,
    haplotype: at === 0 ? 1 : 2,
  }));
  const design = { targets: [around(350, 450), around(3450, 3550)] };
  const pairs = simulateReads({ seed: 1, genome, people: [{ variants }], design, depth: 300 });
  const { passed, calls } = await lab.analyse({ reads: [lab.fastq('circle', pairs)] });
  expect(spelt(passed)).toEqual(spelt(alleles));
  for (const { ab } of passed) expect(ab).toBeCloseTo(0.1, 1);
  expect(calls.filter(({ pos }) => pos > 3100 && pos < 3110)).toHaveLength(1);
});

describe('a reference with an alternate locus', () => {
  const chr1 = random.bases(3000);
  const targets = [{ chrom: 'chr1', start: 1200, end: 1800 }];
  const lab = laboratory(
    { chr1, chr1_KI270762v1_alt: chr1.slice(500, 2500), chr2: random.bases(500) },
    targets,
  );

  it.each(['standard', 'bwa'])('gives the calls of its chromosome, in the %s profile', async (profile) => {
    const variants = [{ ...lab.snv('chr1', 1500), fraction: 0.5 }];
    const pairs = simulateReads({
      seed: 1,
      genome: lab.genome,
      people: [{ variants }],
      design: { targets },
      depth: 40,
    });
    const { passed, qc } = await lab.analyse({ reads: [lab.fastq('alt', pairs)], profile });
    expect(spelt(passed)).toEqual(spelt(variants));
    expect(qc.mean_dp).toBeGreaterThan(20);
    expect(readdirSync(lab.folder).filter((name) => name.startsWith('геном'))).toEqual(['геном 1.fa']);
  });

  it('takes a ready index only if it has the locus masked', async () => {
    const { reference } = await jobOf({ fasta: lab.fasta, bed: lab.bed, reads: [] });
    const context = { home: lab.home };
    const mask = await maskOf(reference, context);
    const unmasked = join(lab.folder, 'unmasked');
    execFileSync('bwa', ['index', '-p', unmasked, lab.fasta], { stdio: 'pipe' });
    const built = await prepareAlignerIndex('bwa', { ...reference, bwaIndex: unmasked }, mask, context);
    expect(readFileSync(`${built}.amb`, 'utf8')).toBe('5500 3 1\n3000 2000 N\n');
    const elsewhere = { home: join(lab.home, 'other') };
    expect(await prepareAlignerIndex('bwa', { ...reference, bwaIndex: built }, mask, elsewhere)).toBe(built);
  });
});
