// What the reads of one stretch of a contig show of junctions, as plain data that outlives the reads.
import type { Count } from '../calling/origin.js';
import { SortedReads, type Read } from '../calling/reads.js';
import type { Span } from '../calling/sequence.js';
import { median } from '../calling/statistics.js';
import { FLAG } from '../formats/bam.js';
import type { Genome } from '../genome.js';
import type { IntervalIndex } from '../intervals.js';
import {
  breakendKey,
  directionOf,
  ECHO_SLACK,
  extended,
  keptBases,
  lostBases,
  type Breakend,
} from './breakend.js';
import {
  countMolecules,
  differingShare,
  findClipClusters,
  movedBack,
  overrunOf,
  type ClipCluster,
  sortReads,
} from './clips.js';
import {
  discordantAmong,
  findPairClusters,
  FRAGMENT_REACH,
  innerEnd,
  leadsTo,
  mateOf,
  type PairCluster,
} from './pairs.js';
import { findPartner, WELL_MAPPED, type Partner } from './partner.js';

/** A junction as it is seen from one of its ends. */
export interface Sighting {
  end: Breakend;
  partner: Partner | null;
  /** What the reads go on with past the end. Empty if only pairs show the junction. */
  bases: string;
  /** The molecules that have it, by the hashes of their names, and the number of those that follow the reference. */
  carriers: number[];
  others: number;
  /** Of the carriers: those that begin at different places, and those that are aligned here with confidence. */
  distinct: number;
  wellMapped: number;
  /** The usual share of a carrier's aligned bases that differ from the reference. */
  divergence: number;
  /** Only in a pair. */
  inNormal?: Count;
}

export interface SurveyedStretch {
  chrom: string;
  /** With supplementary alignments. */
  reads: SortedReads;
  /** Where all reads are at hand. */
  covered: IntervalIndex;
  /** Null unless the reads are amplicons. */
  primers: IntervalIndex | null;
}

/** Reads stop at a contig's edge or at a gap in it, and on chrM they go round. */
const EDGE_BASES = 20;
const PRIMER_MARGIN = 3;
/** Bases that a junction's two sides share are aligned on both. */
const OVERRUN_BASES = 30;
const SAMPLED_READS = 15;
/** A false change is made of one read's bases, so it lies no further than this past the breakend. */
const ECHO_REACH = 150;
/** Of a change's molecules, those that cross the junction. Before it, half of a homozygous variant's do. */
const MIN_ECHO_SHARE = { past: 0.6, before: 0.85 };

/** Marking duplicates by position leaves the supplementary alignments of the copies unmarked. */
function withoutCopies(reads: readonly Read[]): Read[] {
  const isSupplementary = ({ flags }: Read) => flags & FLAG.supplementary;
  const keyOf = (read: Read) => `${read.start} ${read.end} ${read.mateStart} ${read.isReverse}`;
  const distinct = new Map(reads.filter(isSupplementary).map((read) => [keyOf(read), read]));
  return [...reads.filter((read) => !isSupplementary(read)), ...distinct.values()];
}

/** The junctions in one stretch's reads. */
export class JunctionSurvey {
  readonly sightings: Sighting[];
  private readonly clusters: ClipCluster[];
  private readonly discordant: SortedReads;

  constructor(
    private readonly stretch: SurveyedStretch,
    private readonly genome: Genome,
  ) {
    const { chrom, reads, primers } = stretch;
    // An amplicon's length is set by its primers, and says nothing of a library's.
    this.discordant = new SortedReads(primers ? [] : discordantAmong(reads.all));
    const placed = findClipClusters(chrom, reads, genome, (end) => this.isSeen(end)).map((cluster) =>
      this.place(cluster),
    );
    this.clusters = placed.map(({ cluster }) => cluster);
    const split = placed.map(({ cluster, partner }) => this.fromClips(cluster, partner));
    const counted = new Set(split.flatMap(({ carriers }) => carriers));
    const uncounted = this.discordant.all.filter((read) => !counted.has(read.fragment));
    const paired = findPairClusters(chrom, uncounted, genome)
      .filter(({ end }) => this.isSeen(end))
      .map((cluster) => this.fromPairs(cluster));
    this.sightings = [...split, ...paired].filter(({ partner }) => !partner || this.isPossible(partner.end));
  }

  /** The key of the breakend whose reads, aligned past it, make up a small change that `carriers` seem to have. */
  echoedBy({ start, end }: Span, carriers: readonly Read[][]): string | undefined {
    const pastOf = ({ end: { position, keeps } }: ClipCluster) =>
      keeps === 'left' ? end - position : position - start;
    const near = this.clusters.filter(
      (each) => pastOf(each) >= -ECHO_SLACK && pastOf(each) <= ECHO_REACH + end - start,
    );
    if (near.length === 0) return undefined;
    const countEchoes = (clusters: ClipCluster[]) =>
      carriers.filter((mates) => mates.some((read) => clusters.some(({ crossing }) => crossing.has(read))))
        .length;
    // Between a short event's two ends, each has some of the reads.
    const cluster = near.reduce((a, b) => (countEchoes([b]) > countEchoes([a]) ? b : a));
    const least = pastOf(cluster) > 0 ? MIN_ECHO_SHARE.past : MIN_ECHO_SHARE.before;
    return countEchoes(near) > least * carriers.length ? breakendKey(cluster.end) : undefined;
  }

  /** Counts, in these reads, a junction that another sample shows. */
  count(sighting: Sighting): Count {
    const { end, partner, bases } = sighting;
    const near = this.stretch.reads.touching({ start: end.position - 1, end: end.position + 1 });
    const { carriers, others } =
      bases || !partner
        ? this.fromClips(sortReads(end, bases, near, this.genome), partner)
        : this.fromPairs({ end, partner: partner.end, reads: this.joining(end, partner) });
    return { carriers: carriers.length, depth: carriers.length + others };
  }

  private isPossible(end: Breakend): boolean {
    const { chrom, position } = end;
    const lost = lostBases(this.genome, end, EDGE_BASES);
    const isAtPrimer = this.stretch.primers?.overlaps(
      chrom,
      position - PRIMER_MARGIN,
      position + PRIMER_MARGIN,
    );
    return lost.length === EDGE_BASES && !lost.includes('NN') && !isAtPrimer;
  }

  private isSeen(end: Breakend): boolean {
    return this.stretch.covered.overlaps(end.chrom, end.position, end.position + 1) && this.isPossible(end);
  }

  /** The reads before a breakend whose mates lie elsewhere. */
  private leadingTo(end: Breakend): Read[] {
    return this.discordant
      .touching({ start: end.position - FRAGMENT_REACH, end: end.position + FRAGMENT_REACH })
      .filter((read) => leadsTo(innerEnd(read, end.chrom), end, OVERRUN_BASES));
  }

  private joining(end: Breakend, partner: Partner): Read[] {
    return this.leadingTo(end).filter((read) => {
      const mate = mateOf(read, this.genome);
      return mate && leadsTo(mate, partner.end, read.length);
    });
  }

  /** Finds the junction's other end, and with its help the exact place of this one. */
  private place(cluster: ClipCluster): { cluster: ClipCluster; partner: Partner | null } {
    const { genome } = this;
    const partner = findPartner(cluster, this.leadingTo(cluster.end), genome);
    const overrun = partner?.inserted === 0 ? overrunOf(cluster, partner.end, genome) : 0;
    if (!partner || overrun === 0) return { cluster, partner };
    const end = extended(partner.end, overrun);
    return {
      cluster: movedBack(cluster, keptBases(genome, end, overrun), this.stretch.reads, genome),
      partner: { ...partner, end },
    };
  }

  private fromClips(cluster: ClipCluster, partner: Partner | null): Sighting {
    const { end, bases } = cluster;
    const pairs = partner ? this.joining(end, partner) : [];
    const split = this.stretch.primers ? cluster.carriers : withoutCopies(cluster.carriers);
    return {
      end,
      partner,
      bases,
      ...this.weigh([...split, ...pairs]),
      others: countMolecules(cluster.others),
    };
  }

  private fromPairs({ end, partner, reads }: PairCluster): Sighting {
    // Ordinary pairs count against it if they have a read where these do, and their mate wholly past that.
    const others = this.stretch.reads
      .touching({ start: end.position - FRAGMENT_REACH, end: end.position + FRAGMENT_REACH })
      .filter((read) => {
        if (!(read.flags & FLAG.properPair) || !leadsTo(innerEnd(read, end.chrom), end, 0)) return false;
        const outerEdge = read.isReverse ? read.end : read.start;
        const past = Math.abs(read.insertSize) - directionOf(end) * (end.position - outerEdge);
        return past >= read.length;
      });
    return {
      end,
      partner: { end: partner, inserted: 0, isAmbiguous: false },
      bases: '',
      ...this.weigh(reads),
      others: countMolecules(others),
    };
  }

  private weigh(reads: Read[]): Pick<Sighting, 'carriers' | 'distinct' | 'wellMapped' | 'divergence'> {
    const molecules = new Map(reads.map((read) => [read.fragment, read]));
    const starts = [...molecules.values()].map((read) =>
      read.isReverse ? -(read.end + read.rightClip) : read.start - read.leftClip,
    );
    return {
      carriers: [...molecules.keys()],
      distinct: this.stretch.primers ? molecules.size : new Set(starts).size,
      wellMapped: countMolecules(reads.filter(({ mappingQuality }) => mappingQuality >= WELL_MAPPED)),
      divergence: median(
        reads.slice(0, SAMPLED_READS).map((read) => differingShare(read, this.stretch.chrom, this.genome)),
      ),
    };
  }
}
