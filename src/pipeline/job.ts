import type { AnalysisMethod, MutationType, Profile, Sex, Stage } from '../core/analysis/kinds.js';
import type { Preprocessing } from '../core/analysis/preprocessing.js';
import type { QcThresholds } from '../core/analysis/qc.js';
import type { Reference } from '../core/analysis/reference.js';
import type { Part } from './steps/scatter.js';
import type { Steps } from './steps/steps.js';

/** A file on this machine. `name` is what the person called it, and is the one to use in messages. */
export interface InputFile {
  path: string;
  name: string;
  sha256: string;
}

/** The files that were sequenced together. Each set becomes a read group. */
export interface ReadSet {
  lane: number | null;
  R1: InputFile;
  R2?: InputFile;
  I1?: InputFile;
  I2?: InputFile;
}

export type AnalysisInput =
  | { kind: 'fastq'; readSets: ReadSet[] }
  | { kind: 'alignment'; file: InputFile }
  /** `column` names the sample's column in a file that has several. `further` are other callers' files of that sample. */
  | { kind: 'vcf'; file: InputFile; column: string | null; further?: InputFile[] };

/** The panel as it was when the analysis was asked for. */
export interface JobPanel {
  name: string;
  /** Null only when calls are imported from a VCF. */
  targets: InputFile | null;
  primers: InputFile | null;
  /** A BED of places whose depth and detection limit a somatic result states, called or not. */
  hotspots: InputFile | null;
  /** The genes that the test is asked to cover; empty means those that the targets touch. */
  genes: string[];
  /** Transcripts to put first, in place of MANE Select. */
  transcripts: string[];
  /** Empty means the profile's own. */
  callers: string[];
  /** How many index read files each read set has: 0, 1 or 2. */
  indexFiles: number;
  /** A base under this depth is a gap. */
  minDepth: number;
  preprocessing: Preprocessing;
  qcThresholds: QcThresholds;
}

/** The aligned reads of a tumour's matched normal, on the tumour's reference. */
export interface NormalReads {
  name: string;
  bam: string;
  index: string;
}

/** One analysis, as plain data. */
export interface AnalysisJob {
  sample: { name: string; sex: Sex; isNoTemplateControl: boolean };
  input: AnalysisInput;
  /** Only for a somatic analysis of reads. */
  normal?: NormalReads;
  type: MutationType;
  method: AnalysisMethod;
  profile: Profile;
  panel: JobPanel;
  reference: Reference;
  threads: number;
}

/** About a quarter of an hour of one core, beside which loading a human index again costs little. */
export const PORTION_READS = 8_000_000;

/** How a job outlives its worker, and may be shared among several. */
export interface Keeping {
  /** For finished steps. It is on the scratch folder's disk, and whoever runs the job removes it at the job's end. */
  folder: string;
  attempt: number;
  /** Reads are aligned this many at a time, in one job or in many. */
  portionReads: number;
  /** The most jobs that one step may be scattered over. */
  maxParts: number;
  /** All that this worker is to do, if it is one of those. */
  part?: Part;
}

/** Where and how a job runs. */
export interface JobContext {
  /** Holds what is built once and shared between jobs, such as indexes. */
  home: string;
  /** Exists and is empty. Whoever runs the job publishes it only if the job succeeds. */
  resultFolder: string;
  /** Exists and is empty. Whoever runs the job removes it. */
  scratchFolder: string;
  signal: AbortSignal;
  /** Appends a line to the sample's log, which can be read while the job runs. */
  log(line: string): void;
  onStage(stage: Stage): void;
  /** Without it, nothing is kept. */
  keeping?: Keeping;
  /** Set by `withSteps`. */
  steps?: Steps;
}

/** What `analyse` leaves in the result folder. An imported VCF has no reads and no coverage. */
export const RESULT_FILES = {
  reads: 'reads.bam',
  readsIndex: 'reads.bam.bai',
  calls: 'calls.vcf.gz',
  callsIndex: 'calls.vcf.gz.tbi',
  qc: 'qc.json',
  coverage: 'coverage.tsv',
  /** Only for a somatic analysis whose panel has hotspots. */
  hotspots: 'hotspots.tsv',
  provenance: 'provenance.json',
} as const;
