import { join } from 'node:path';
import type { Preprocessing } from '../../core/analysis/preprocessing.js';
import { MEGABYTE } from '../../genomics/decoding/bytes.js';
import type { Command } from '../programs/run.js';
import type { Aligner } from '../references/indexes.js';
import type { Lane } from './lanes.js';

/** Bounds what an aligner holds. bwa learns insert sizes batch by batch, so its output depends on this too. */
const BATCH_BASES = 10_000_000;
/**
 * A seed with over 500 copies is used only where a read has no other, which is also where bwa stops following all
 * copies. A short read has too few seeds to gain from a long search for each one's predecessor.
 */
const MINIMAP2_EFFORT = ['-f', '500,5000', '--max-chain-skip', '10'];
const MAX_SORT_THREADS = 4;
/** What each of them holds before it writes a file. More than the least is only to keep the open files few. */
const SORT_MEGABYTES = { least: 160, most: 768 };
const MAX_SORT_FILES = 400;
/** Reads in a sort's memory, against the same in a packed file. */
const UNPACKED_FACTOR = 5;
/** For the two sorts around a consensus, which run side by side. */
export const SMALL_SORT_MEMORY = ['-m', '256M'];

const option = (name: string, value: string | number | undefined) =>
  value === undefined ? [] : [name, String(value)];

function trimmingOptions({ survey, isPaired }: Lane, settings: Preprocessing): string[] {
  if (!settings.trim)
    return [
      '--disable_adapter_trimming',
      '--disable_trim_poly_g',
      '--disable_quality_filtering',
      '--disable_length_filtering',
    ];
  // From a stream, fastp recognises neither the adapter of single reads nor a two-colour instrument.
  return [
    '--trim_poly_g',
    ...option('--adapter_sequence', settings.adapterR1 ?? (isPaired ? undefined : survey.adapter)),
    ...option('--adapter_sequence_r2', isPaired ? settings.adapterR2 : undefined),
    ...(settings.tailQuality ? ['--cut_tail', '--cut_tail_mean_quality', String(settings.tailQuality)] : []),
    ...option('--length_required', settings.minLength),
  ];
}

export function fastpCommand(lane: Lane, settings: Preprocessing, report: string): Command {
  return [
    'fastp',
    ...['--stdin', '--stdout', '--dont_eval_duplication', '--json', report, '--html', `${report}.html`],
    // With more threads it writes reads in any order, and the order decides which duplicate is kept.
    ...['--thread', '1'],
    ...(lane.isPaired ? ['--interleaved_in'] : []),
    ...(lane.survey.isPhred64 ? ['--phred64'] : []),
    ...trimmingOptions(lane, settings),
  ];
}

/** An index is read all over, which is quicker in large pages. Only glibc heeds it. */
export const ALIGNER_ENVIRONMENT = { GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1' };

export interface AlignerSettings {
  aligner: Aligner;
  index: string;
  threads: number;
  hasUmi: boolean;
}

export function alignerCommand(lane: Lane, { aligner, index, threads, hasUmi }: AlignerSettings): Command {
  const shared = ['-t', String(threads), '-Y', '-R', `@RG\\tID:${lane.readGroup}`];
  if (aligner === 'minimap2')
    return [
      'minimap2',
      '-a',
      '-x',
      'sr',
      ...['-K', String(BATCH_BASES)],
      ...MINIMAP2_EFFORT,
      ...shared,
      ...(lane.isPaired ? [] : ['--frag=no']),
      ...(hasUmi ? ['-y'] : []),
      index,
      '-',
    ];
  const batch = ['-v', '1', '-K', String(BATCH_BASES)];
  return [
    'bwa',
    'mem',
    ...batch,
    ...shared,
    ...(lane.isPaired ? ['-p'] : []),
    ...(hasUmi ? ['-C'] : []),
    index,
    '-',
  ];
}

export interface Finishing {
  /** A clean BED with strands, for amplicons. */
  primers: string | null;
  /** `stream` needs SAM text; the others take BAM as well. After a consensus they are `merged`, and none is left. */
  duplicates: 'stream' | 'position' | 'umi' | 'merged' | null;
  threads: number;
  /** The size of the files that the reads came in. */
  inputBytes: number;
  scratchFolder: string;
  /** Its index is written beside it. */
  bam: string;
}

function sortMemory(inputBytes: number): string {
  const needed = Math.ceil((UNPACKED_FACTOR * inputBytes) / MAX_SORT_FILES / MEGABYTE);
  return `${Math.min(SORT_MEGABYTES.most, Math.max(SORT_MEGABYTES.least, needed))}M`;
}

/** From alignments with mates together to a sorted, indexed BAM. */
export function finishingCommands({
  primers,
  duplicates,
  threads,
  inputBytes,
  scratchFolder,
  bam,
}: Finishing): Command[] {
  const parallel = ['-@', String(Math.min(threads, MAX_SORT_THREADS))];
  const sort = [
    'samtools',
    'sort',
    ...(duplicates === 'merged' ? SMALL_SORT_MEMORY : [...parallel, '-m', sortMemory(inputBytes)]),
    '-T',
    join(scratchFolder, 'sort'),
  ] as const;
  const indexed = ['--write-index', '--output-fmt', 'bam,level=1'];
  const output = `${bam}##idx##${bam}.bai`;
  const isMarkedLast = duplicates === 'position' || duplicates === 'umi';

  const pipe: Command[] = [];
  if (duplicates === 'stream')
    pipe.push(['samblaster', '--quiet', '--ignoreUnmated', '--maxReadLength', '1000']);
  if (primers) pipe.push(['samtools', 'ampliconclip', '-u', '--both-ends', '--strand', '-b', primers, '-']);
  if (primers || isMarkedLast) pipe.push(['samtools', 'fixmate', '-u', '-m', '-', '-']);
  if (!isMarkedLast) return [...pipe, [...sort, ...indexed, '-o', output, '-']];
  const barcode = duplicates === 'umi' ? ['--barcode-tag', 'RX'] : [];
  const markdup = [
    'samtools',
    'markdup',
    ...parallel,
    '-l',
    '1000',
    '-T',
    join(scratchFolder, 'markdup'),
  ] as const;
  return [...pipe, [...sort, '-u', '-'], [...markdup, ...barcode, ...indexed, '-', output]];
}
