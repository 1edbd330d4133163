// Makes the profiles during the pass over the reads that measures their quality.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ProfileCounter } from '../../genomics/background/counter.js';
import { RepeatCounter } from '../../genomics/biomarkers/microsatellites.js';
import type { Bin } from '../../genomics/copy-number/bins.js';
import { FragmentCounter } from '../../genomics/copy-number/counter.js';
import type { BamRead } from '../../genomics/formats/bam.js';
import type { Genome } from '../../genomics/genome.js';
import { countBases, intersectIntervals, padIntervals, type Interval } from '../../genomics/intervals.js';
import type { PlannedTranscript } from '../../genomics/quality/coverage-plan.js';
import type { Tally } from '../../genomics/quality/depth-tallies.js';
import type { AnalysisJob, JobContext } from '../job.js';
import { scanReads } from '../qc/scan-reads.js';
import { PROFILE_FILES, writeProfile } from './profile.js';

/** A germline sample of a larger panel seldom serves a tumour, and would pay for it in time and space. */
const MOST_GERMLINE_BASES = 10_000_000;
/** Of a genome, only the exons and their surroundings are profiled. */
const MOST_BASES = 150_000_000;
const EXON_FLANK_BASES = 50;

export class Profiler {
  readonly tallies: Tally[];
  private readonly alleles: ProfileCounter;
  private readonly repeats: RepeatCounter;

  private constructor(
    private readonly regions: readonly Interval[],
    private readonly genome: Genome,
  ) {
    this.alleles = new ProfileCounter(regions, genome);
    this.tallies = this.alleles.tallies;
    this.repeats = new RepeatCounter(regions, genome);
  }

  /** `called` is where variants were looked for. Undefined for a sample that needs no profile. */
  static of(
    { type, sample }: AnalysisJob,
    called: readonly Interval[],
    genome: Genome,
    transcripts: PlannedTranscript[],
  ): Profiler | undefined {
    const bases = countBases(called);
    if (type === 'germ' && (sample.isNoTemplateControl || bases > MOST_GERMLINE_BASES)) return undefined;
    if (bases <= MOST_BASES) return new Profiler(called, genome);
    const coding = transcripts.flatMap(({ exons }) => exons.flatMap((exon) => exon.coding ?? []));
    return new Profiler(intersectIntervals(called, padIntervals(coding, EXON_FLANK_BASES)), genome);
  }

  add(read: BamRead, chrom: string, from: number): void {
    this.alleles.add(read, chrom, from);
    this.repeats.add(read, chrom);
  }

  /** Writes its own profile, and reads the job's normal for that one's. */
  async write({ normal }: AnalysisJob, bins: Bin[], { resultFolder, signal }: JobContext): Promise<void> {
    const own = { ...this.alleles.finish(), repeats: this.repeats.finish() };
    await writeProfile(join(resultFolder, PROFILE_FILES.own), own);
    const path = join(resultFolder, PROFILE_FILES.normal);
    // The folder may be a copy of an analysis that had a normal.
    if (!normal) return rm(path, { force: true });
    const profiler = new Profiler(this.regions, this.genome);
    const fragments = new FragmentCounter(bins);
    await scanReads(normal.bam, { profiler, fragments, tallies: [] }, signal);
    const { regions, depths } = profiler.alleles.finish();
    await writeProfile(path, {
      regions,
      depths,
      repeats: profiler.repeats.finish(),
      counts: fragments.counts,
    });
  }
}
