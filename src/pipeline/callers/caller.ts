import type { MutationType } from '../../core/analysis/kinds.js';
import type { Model } from '../../genomics/calling/windows.js';
import type { RunOptions } from '../programs/run.js';

/** What a caller is asked to do: one part of one contig. Its programs start in `folder`. */
export interface CallerTask {
  fasta: string;
  /** Indexed. */
  bam: string;
  /** A tumour's matched normal: its indexed reads, and the name in their read groups. */
  normal?: { bam: string; sampleName: string };
  /** The places to call. */
  bed: string;
  /** Those places with their surroundings, whose reads a caller may need. */
  context: string;
  /** Exists, and is this task's alone. */
  folder: string;
  model: Model;
  isAmplicon: boolean;
  /** The reads are a UMI consensus, in which far rarer changes can be told from errors. */
  isConsensus?: boolean;
}

export interface Caller {
  /** Each must be found before an analysis starts. */
  programs: string[];
  types: MutationType[];
  /** For a germline caller that also takes a tumour with its normal: the programs that it then needs. */
  programsForPair?: string[];
  /**
   * A pileup caller is run on the `sites` where any two reads differ from the reference alike, for it could call
   * nothing elsewhere. One that assembles looks for such places itself, and is given whole `regions`.
   */
  scope: 'sites' | 'regions';
  /** Returns the path of its VCF within the folder. */
  run(task: CallerTask, options: RunOptions): Promise<string>;
  /**
   * For a caller whose filter learns from the whole sample: joins what `run` wrote for every part, and filters that.
   * Paths are within the folder where its programs start.
   */
  filterTogether?(vcfs: string[], fasta: string, options: RunOptions): Promise<string>;
  /** False when its genotypes mean nothing under the model, so that every ALT it lists is a call. */
  hasGenotypes?(model: Model): boolean;
  /** It also lists alleles that it has all but ruled out, with a QUAL under this. */
  minQuality?: number;
}
