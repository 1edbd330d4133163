// Calls from depth as findings: weighed against the alleles inside them, and joined with what breakpoints show.
import type { AnalysisMethod } from '../../core/analysis/kinds.js';
import type { Zygosity } from '../../core/variants/columns.js';
import type { Call } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import type { Bin } from './bins.js';
import { evidenceNeeded, type DepthCall } from './call.js';

export const DEPTH_CALLER = 'depth';
/** A shorter change moves no target's depth. */
const LEAST_EVENT_BASES = 50;
/** Under this depth, a third and a half of the reads cannot be told apart. */
const LEAST_BALANCE_DEPTH = 20;
/** In natural logarithms. One site may be a mismapped read, or lie in a part of the target that the event spares. */
const MOST_EVIDENCE_OF_SITE = 1.5;
const MOST_EVIDENCE_OF_BALANCE = 6;
/** From this share of the targets, a call may be the opposite change in all the others. */
const AMBIGUOUS_SHARE = 0.25;

export interface EventContext {
  bins: Bin[];
  method: AnalysisMethod;
  genome: Pick<Genome, 'bases' | 'contig'>;
  /** The sample's own calls that touch the depth calls. */
  others: Call[];
}

const lastOf = ({ pos, ref, end }: Call) => end ?? pos + ref.length - 1;

/** For or against the call. A lost copy leaves no heterozygous site, and a third copy moves one to a third or two. */
function balanceEvidence({ copies, usualCopies, mosaicLevel }: DepthCall, sites: Call[]): number {
  if (usualCopies !== 2 || mosaicLevel !== null || copies > 3) return 0;
  let evidence = 0;
  for (const { read_depth: depth, allele_depth: reads } of sites) {
    if (depth === null || reads === null || depth < LEAST_BALANCE_DEPTH) continue;
    const overHalf = (share: number) =>
      reads * Math.log(2 * share) + (depth - reads) * Math.log(2 - 2 * share);
    const odds =
      copies === 3
        ? Math.log((Math.exp(overHalf(1 / 3)) + Math.exp(overHalf(2 / 3))) / 2)
        : Math.max(overHalf(0.05), overHalf(0.95));
    evidence += Math.max(-MOST_EVIDENCE_OF_SITE, Math.min(copies === 3 ? MOST_EVIDENCE_OF_SITE : 0, odds));
  }
  return Math.max(-MOST_EVIDENCE_OF_BALANCE, Math.min(MOST_EVIDENCE_OF_BALANCE, evidence));
}

function zygosityOf({ copies, usualCopies }: DepthCall): Zygosity | null {
  if (usualCopies === 1) return 'hemi';
  if (copies === 0) return 'hom';
  // Two copies more may lie on one chromosome or on both.
  return copies <= 3 ? 'het' : null;
}

function eventOf(call: DepthCall, { bins, method, genome, others }: EventContext): Call {
  const inside = bins.slice(call.first, call.last + 1);
  const { chrom, start } = inside[0]!;
  const end = inside.reduce((most, bin) => Math.max(most, bin.end), 0);
  const isHeterozygousSnv = (site: Call) =>
    site.hz === 'het' && site.filter === 'PASS' && site.ref.length === 1 && site.alt.length === 1;
  const balance = balanceEvidence(
    call,
    others.filter(
      (site) => site.chrom === chrom && site.pos > start && site.pos <= end && isHeterozygousSnv(site),
    ),
  );
  const evidence = call.evidence + balance;
  const filters = {
    low_quality: evidence < evidenceNeeded(bins.length),
    homologous: inside.every(({ isHomologous }) => isHomologous),
  };
  const flags = {
    balance_supports: balance >= MOST_EVIDENCE_OF_SITE,
    balance_against: balance <= -MOST_EVIDENCE_OF_SITE,
    mosaic: call.mosaicLevel !== null,
    one_amplicon: method === 'ampl' && inside.length === 1 && call.ratio < 1,
    much_of_panel: inside.length >= AMBIGUOUS_SHARE * bins.length,
  };
  const termsOf = (states: Record<string, boolean>) =>
    Object.keys(states)
      .filter((name) => states[name])
      .join('&') || null;
  const neighbour = (at: number) => (bins[at]?.chrom === chrom ? bins[at] : undefined);
  const pos = Math.max(1, start);
  const qual = Math.round((10 * evidence) / Math.LN10);
  return {
    chrom,
    pos,
    ref: genome.bases(chrom, pos - 1, pos),
    alt: call.copies < call.usualCopies ? '<DEL>' : '<DUP>',
    end,
    outer_start: Math.min(start, neighbour(call.first - 1)?.end ?? 0) + 1,
    outer_end: Math.max(end, neighbour(call.last + 1)?.start ?? genome.contig(chrom)?.length ?? end),
    copy_number: call.copies,
    depth_ratio: Number(call.ratio.toFixed(2)),
    ...(call.mosaicLevel !== null && { mosaic_level: Number(call.mosaicLevel.toFixed(2)) }),
    read_depth: null,
    allele_depth: null,
    ab: null,
    hz: zygosityOf(call),
    filter: termsOf(filters) ?? 'PASS',
    flags: termsOf(flags),
    qual: Math.max(0, qual),
    callers: DEPTH_CALLER,
    phase: null,
    evidence: [
      { caller: DEPTH_CALLER, qual: Math.max(0, qual), read_depth: null, allele_depth: null, ab: null },
    ],
  };
}

function directionOf({ ref, alt }: Call): '<DEL>' | '<DUP>' | undefined {
  if (alt.startsWith('<DEL') || ref.length - alt.length >= LEAST_EVENT_BASES) return '<DEL>';
  return alt.startsWith('<DUP') ? '<DUP>' : undefined;
}

/** It goes the same way, and reaches every target of the call but perhaps the outermost, whose fragments it shares. */
function explains(other: Call, event: Call, call: DepthCall, bins: Bin[]): boolean {
  if (other.chrom !== event.chrom || directionOf(other) !== event.alt) return false;
  const isReached = ({ start, end }: Bin) => other.pos < end && lastOf(other) > start;
  const inside = bins.slice(call.first, call.last + 1);
  // Breakpoints far beyond the targets that have lost their reads belong to another event, or to none.
  const beyond = [bins[call.first - 2], bins[call.last + 2]].some(
    (bin) => bin?.chrom === other.chrom && isReached(bin),
  );
  return !beyond && inside.some(isReached) && inside.slice(1, -1).every(isReached);
}

/** The breakpoints give the place, and the depth the copy number. Either one's pass is the finding's. */
function confirmed(other: Call, event: Call): Call {
  const { copy_number, depth_ratio, mosaic_level } = event;
  const isPassedByDepth = event.filter === 'PASS' && other.filter !== 'PASS';
  return {
    ...other,
    ...(other.end != null && { copy_number, depth_ratio, mosaic_level }),
    hz: other.end != null && event.filter === 'PASS' && mosaic_level === undefined ? event.hz : other.hz,
    filter: isPassedByDepth ? 'PASS' : other.filter,
    callers: [other.callers, DEPTH_CALLER].filter(Boolean).join('&'),
    evidence: [...other.evidence, ...event.evidence],
  };
}

/** The calls to add to the sample's, and those that take the place of one of `others`. */
export function depthEvents(
  calls: DepthCall[],
  context: EventContext,
): { added: Call[]; replaced: Map<Call, Call> } {
  const added: Call[] = [];
  const replaced = new Map<Call, Call>();
  for (const call of calls) {
    const event = eventOf(call, context);
    const explaining = context.others.filter(
      (other) => !replaced.has(other) && explains(other, event, call, context.bins),
    );
    const other = explaining.find(({ filter }) => filter === 'PASS') ?? explaining[0];
    if (other) replaced.set(other, confirmed(other, event));
    else added.push(event);
  }
  return { added, replaced };
}
