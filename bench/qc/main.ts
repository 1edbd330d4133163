// QC beside Picard's, and the CPU time of QC and of VCF work. Usage: npm run bench:qc -- [agreement|speed|vcf]...
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { RESULT_FILES } from '../../src/pipeline/job.js';
import { measureQuality } from '../../src/pipeline/qc/measure.js';
import { contextIn, jobOf } from '../../tests/support/jobs.js';
import { readCase, TEST_DATA, Workspace } from '../accuracy/workspace.js';
import { compareWithPicard } from './picard.js';
import { printCpuTimes, type Works } from './timing.js';
import { vcfWorks } from './vcf-scale.js';

async function agreement(workspace: Workspace): Promise<void> {
  const folder = readCase('na12878_chr20_10m');
  // The case's one long target leaves nothing off target, so it is cut into exon-sized ones.
  const targets = Array.from({ length: 60 }, (_, index) => ({
    chrom: 'chr20',
    start: 3000 + 1500 * index,
    end: 3200 + 1503 * index,
  }));
  const bed = join(workspace.folder('picard'), 'targets.bed');
  writeFileSync(bed, formatBed(targets));
  const { vcf, qc } = await workspace.analyse(folder, { bed });
  console.log('| Field | Varya | Picard | Agree |\n| --- | --- | --- | --- |');
  for (const { field, varya, picard, tolerance } of await compareWithPicard(
    qc,
    join(dirname(vcf), RESULT_FILES.reads),
    bed,
    dirname(bed),
  )) {
    const agrees = Math.abs(varya - picard) <= tolerance;
    console.log(`| \`${field}\` | ${+varya.toFixed(2)} | ${+picard.toFixed(2)} | ${agrees ? 'yes' : 'no'} |`);
    if (!agrees) process.exitCode = 1;
  }
}

async function speed(workspace: Workspace): Promise<void> {
  const [folder, reads] = [readCase('hg002_simulated'), workspace.folder('reads')];
  await execa(join(TEST_DATA, 'tools/simulate'), [folder, reads]);
  const { vcf, qc } = await workspace.analyse(reads);
  const [fasta, bed, bam] = [
    join(reads, 'ref.fa'),
    join(reads, 'targets.bed'),
    join(dirname(vcf), RESULT_FILES.reads),
  ];
  const job = await jobOf({ fasta, bed, reads: [] });
  const context = { ...contextIn(workspace.folder('home')), resultFolder: dirname(vcf) };
  const samtools = (...options: string[]) => execa('samtools', [...options, bam], { stdout: 'ignore' });
  const works: Works = {
    "All of Varya's QC and coverage": () =>
      measureQuality(job, context, { fasta, inputReads: null, duplicatesMarked: true }),
    '`samtools stats` and `samtools depth`': () =>
      Promise.all([samtools('stats'), samtools('depth', '-J', '-s', '-q20', '-Q20', '-b', bed)]),
  };
  await printCpuTimes(`${qc.total_reads} reads`, works, 5);
}

async function vcf(workspace: Workspace): Promise<void> {
  for (const records of [100_000, 1_000_000])
    await printCpuTimes(
      `${records} VCF records`,
      await vcfWorks(workspace.folder(`vcf-${records}`), records),
      3,
    );
}

useLocaleFiles();
const root = mkdtempSync(join(tmpdir(), 'varya-qc-'));
try {
  const workspace = new Workspace(root, 1);
  const chosen = process.argv.slice(2);
  for (const [name, part] of Object.entries({ agreement, speed, vcf }))
    if (chosen.length === 0 || chosen.includes(name)) await part(workspace);
} finally {
  rmSync(root, { recursive: true });
}
