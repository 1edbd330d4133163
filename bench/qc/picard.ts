import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Qc } from '../../src/core/analysis/qc.js';

export interface Agreement {
  field: string;
  varya: number;
  picard: number;
  /** The difference that the two definitions allow. */
  tolerance: number;
}

/** The first row of a Picard metrics file, by column. */
function readMetrics(path: string): Record<string, number> {
  const lines = readFileSync(path, 'utf8').split('\n');
  const at = lines.findIndex((line) => line.startsWith('## METRICS CLASS'));
  const values = lines[at + 2]!.split('\t');
  return Object.fromEntries(lines[at + 1]!.split('\t').map((name, index) => [name, Number(values[index])]));
}

/** Varya's figures for a BAM beside Picard's. */
export async function compareWithPicard(
  qc: Qc,
  bam: string,
  bed: string,
  folder: string,
): Promise<Agreement[]> {
  const picard = async (tool: string, output: string, ...options: string[]) => {
    await execa('PicardCommandLine', [
      tool,
      '-O',
      join(folder, output),
      '--VALIDATION_STRINGENCY',
      'SILENT',
      ...options,
    ]);
    return join(folder, output);
  };
  const targets = await picard(
    'BedToIntervalList',
    'targets.interval_list',
    '-I',
    bed,
    '-SD',
    bam,
    '--UNIQUE',
    'true',
  );
  const hs = readMetrics(
    await picard(
      'CollectHsMetrics',
      'hs.txt',
      '-I',
      bam,
      '-BI',
      targets,
      '-TI',
      targets,
      '--COVERAGE_CAP',
      '10000',
    ),
  );
  const marked = join(folder, 'duplicates.txt');
  await picard('MarkDuplicates', 'marked.bam', '-I', bam, '-M', marked);
  const duplicates = readMetrics(marked);
  const yieldOf = readMetrics(await picard('CollectQualityYieldMetrics', 'yield.txt', '-I', bam));

  // Picard takes a deleted base for uncovered, and counts supplementary alignments; it is given 1% for that.
  const rows: [string, number | null | undefined, number, number][] = [
    [
      'pf_reads_aligned',
      qc.pf_reads_aligned,
      duplicates.UNPAIRED_READS_EXAMINED! + 2 * duplicates.READ_PAIRS_EXAMINED!,
      0,
    ],
    ['target_territory', qc.target_territory, hs.TARGET_TERRITORY!, 0],
    ['percent_duplication', qc.percent_duplication, 100 * duplicates.PERCENT_DUPLICATION!, 0.2],
    ['enrichment_efficiency', qc.enrichment_efficiency, 100 * hs.PCT_SELECTED_BASES!, 0.1],
    ['mean_dp', qc.mean_dp, hs.MEAN_TARGET_COVERAGE!, 0.01 * qc.mean_dp!],
    ['median_dp', qc.median_dp, hs.MEDIAN_TARGET_COVERAGE!, 1],
    ['percent_at_min_depth (20×)', qc.percent_at_min_depth, 100 * hs.PCT_TARGET_BASES_20X!, 1],
    ['dp30', qc.dp30, 100 * hs.PCT_TARGET_BASES_30X!, 1],
    ['dp100', qc.dp100, 100 * hs.PCT_TARGET_BASES_100X!, 1],
    [
      'percent_no_covered_nucleotides',
      qc.percent_no_covered_nucleotides,
      100 - 100 * hs.PCT_TARGET_BASES_1X!,
      0.1,
    ],
    ['percent_q30', qc.reads?.percent_q30, (100 * yieldOf.Q30_BASES!) / yieldOf.TOTAL_BASES!, 0.5],
  ];
  return rows.map(([field, varya, other, tolerance]) => ({
    field,
    varya: varya ?? NaN,
    picard: other,
    tolerance,
  }));
}
