import { ONLY_IN_NORMAL } from '../../core/variants/origin.js';
import { canonicalContig, type Call, type CallerEvidence } from '../../core/variants/variant.js';
import type { BedRegion } from '../formats/bed.js';
import { HOMOPLASMY_FRACTION } from '../formats/vcf/calls.js';
import type { Genome } from '../genome.js';
import { firstAbove, type IntervalIndex } from '../intervals.js';
import { normalise } from '../normalise.js';
import { BlockReads } from './block-reads.js';
import { filtersAndFlagsOf, type Circumstances } from './call-filters.js';
import { byPosition, type Edit } from './edits.js';
import { HaplotypePool } from './haplotypes.js';
import { cutAtOrigin, placeholdersIn, sliceOf } from './mitochondrion.js';
import type { Noise } from './noise.js';
import { settleNormal } from './normal.js';
import { pairValues } from './origin.js';
import { phaseFindings } from './phase.js';
import type { SortedReads } from './reads.js';
import { ambiguousSpan } from './repeats.js';
import type { ReferenceSlice, Span } from './sequence.js';
import { settle, type Claim, type Finding } from './settle.js';
import { spell } from './spelling.js';
import { depthOf, fractionOf, type Witnesses, countOf } from './support.js';
import { groupIntoWindows, type Model, type Proposal } from './windows.js';

/** Regions of one contig that lie close together, in order and apart. */
export interface BlockPlan {
  chrom: string;
  regions: Span[];
  /** Where the contig's region before these ends. A call that touches that one belongs to its block. */
  previousEnd: number;
}

export type CallingSettings = Pick<Circumstances, 'model' | 'isTumour' | 'minDepth'>;

/** Something of the sample that is called, and of its matched normal if it has one. */
export interface OfSamples<Value> {
  sample: Value;
  normal?: Value;
}

/** A call before the sample's sex is taken into account. */
export interface DraftCall {
  call: Call;
  heterozygousQuality: number;
  /** The key of a breakend whose reads make up the call. It is false if a large event is called there. */
  echoOf?: string;
}

/** Reads this far outside the regions may still show a change inside them. */
export const CONTEXT_BASES = 200;
const REFERENCE_MARGIN = 700;
/** The name on a call that no outside caller made. */
export const OWN_CALLER = 'varya';
const MAX_QUALITY = 99_999;

const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

const byCaller = (a: CallerEvidence, b: CallerEvidence) => (a.caller < b.caller ? -1 : 1);
const callersOf = (evidence: CallerEvidence[]) => evidence.map(({ caller }) => caller).join('&');

/** The reads over a block, from the first look at them to its calls. */
export class Block {
  readonly sample: BlockReads;
  /** Only in a pair. */
  readonly normal?: BlockReads;
  private readonly reference: ReferenceSlice;
  private proposals: Proposal[] = [];
  private readonly claims = new Map<Proposal, Claim>();
  private readonly regionEnds: number[];
  private readonly model: Model;
  private readonly germlineModel: Model;

  constructor(
    readonly plan: BlockPlan,
    private readonly genome: Genome,
    reads: OfSamples<SortedReads>,
    private readonly settings: CallingSettings,
    primers: IntervalIndex<BedRegion> | null,
  ) {
    const { chrom, regions } = plan;
    const start = regions[0]!.start;
    const end = regions.at(-1)!.end;
    this.model = settings.model;
    this.germlineModel = canonicalContig(chrom) === 'MT' ? 'mixture' : 'diploid';
    this.regionEnds = regions.map((region) => region.end);
    this.reference = sliceOf(genome, chrom, { start: start - REFERENCE_MARGIN, end: end + REFERENCE_MARGIN });
    const near = { chrom, start: start - CONTEXT_BASES, end: end + CONTEXT_BASES };
    this.sample = new BlockReads(reads.sample, near, this.reference, primers);
    this.normal = reads.normal && new BlockReads(reads.normal, near, this.reference, primers);
  }

  /** Looks for candidates in the reads, and returns the places that show any sign of a change. */
  findSites(noise: OfSamples<Noise>): Span[] {
    const isWanted = (span: Span) => this.isNear(span, CONTEXT_BASES / 2);
    this.proposals = [
      ...this.sample.propose(this.model, noise.sample, isWanted),
      ...(this.normal?.propose(this.germlineModel, noise.normal!, isWanted) ?? []),
    ];
    const { length } = this.genome.contig(this.plan.chrom)!;
    return groupIntoWindows(this.proposals, this.reference).filter(
      ({ start, end }) => end > 0 && start < length,
    );
  }

  /** Takes an outside caller's call, if it lies here. */
  addClaim(call: Call, evidence: CallerEvidence): void {
    const span = { start: call.pos - 1, end: call.pos - 1 + call.ref.length };
    if (
      !this.isNear(span, CONTEXT_BASES / 2) ||
      span.start < this.reference.start ||
      span.end > this.reference.end
    )
      return;
    const wide = { start: Math.max(this.reference.start, span.start - CONTEXT_BASES), end: span.end };
    const sequence = this.reference.text(wide.start, span.start) + call.alt.toUpperCase();
    const edits = spell(this.reference, wide, sequence);
    if (edits.length === 0) return;
    const filters = call.filter === null || call.filter === 'PASS' ? [] : call.filter.split('&');
    this.proposals.push(edits);
    this.claims.set(edits, { edits, evidence, filters, isHomozygous: call.hz === 'hom' });
  }

  /** In order of position. */
  calls(
    noise: OfSamples<Noise>,
    echoedBy: (span: Span, carriers: Witnesses) => string | undefined,
  ): DraftCall[] {
    const { reference, model } = this;
    const sample = { ...this.settings, reference, noise: noise.sample };
    const normal = noise.normal && {
      ...sample,
      model: this.germlineModel,
      isTumour: false,
      noise: noise.normal,
    };
    const findings = groupIntoWindows(this.proposals, reference).flatMap((window) => {
      const claims = window.proposals.flatMap((proposal) => this.claims.get(proposal) ?? []);
      const pool = new HaplotypePool(window, reference, this.sample.reads, noise.sample, model);
      return settle(pool, claims, this.settings, normal && settleNormal(window, this.normal!.reads, normal));
    });
    const drafts = new Map<Finding, DraftCall>();
    for (const finding of findings.sort((a, b) => byPosition(a.edit, b.edit))) {
      const edit = cutAtOrigin(finding.edit, reference);
      if (!edit) continue;
      // The callers take chrM's placeholder for a base, and so report a deletion at it in everyone.
      if (!finding.isConfirmed && placeholdersIn(reference, reference.around(edit, 1)).length > 0) continue;
      const call = this.callOf(finding, edit, { sample, normal });
      // An indel in a repeat is in a region if any of its spellings is.
      const reach = {
        start: call.pos - 1,
        end: Math.max(
          call.pos,
          ambiguousSpan(finding.edit, reference).end + (call.ref.length === call.alt.length ? 0 : 1),
        ),
      };
      if (this.isNear(reach, 0) && reach.start >= this.plan.previousEnd)
        drafts.set(finding, {
          call,
          heterozygousQuality: (finding.inNormal?.finding ?? finding).heterozygousQuality,
          echoOf: echoedBy(reach, finding.support.carriers),
        });
    }
    const linkable = [...drafts.keys()].filter(
      ({ isConfirmed, isHomozygous }) => isConfirmed && !isHomozygous,
    );
    for (const [finding, { first, copy }] of phaseFindings(linkable, model === 'diploid'))
      drafts.get(finding)!.call.phase = `${this.plan.chrom}:${drafts.get(first)!.call.pos}:${copy}`;
    return distinct([...drafts.values()]).sort((a, b) => a.call.pos - b.call.pos);
  }

  private isNear({ start, end }: Span, bases: number): boolean {
    const region = this.plan.regions[firstAbove(this.regionEnds, start - bases)];
    return region !== undefined && region.start < end + bases;
  }

  private zygosity({ isHomozygous, support }: Finding, model: Model): Call['hz'] {
    if (canonicalContig(this.plan.chrom) === 'MT')
      return fractionOf(support) >= HOMOPLASMY_FRACTION ? 'homoplasmic' : 'heteroplasmic';
    // A tumour's fraction says little about copies.
    return model === 'mixture' ? null : isHomozygous ? 'hom' : 'het';
  }

  private callOf(finding: Finding, edit: Edit, { sample, normal }: OfSamples<Circumstances>): Call {
    const { support, claims, inNormal } = finding;
    // Whether a variant is inherited, and on how many copies, is for the normal's reads to say.
    const [judged, circumstances] = inNormal?.finding ? [inNormal.finding, normal!] : [finding, sample];
    const { filters, flags } = filtersAndFlagsOf(judged, circumstances);
    if (inNormal?.finding && !finding.isConfirmed) flags.push(ONLY_IN_NORMAL);
    const ref = this.reference.text(edit.start, edit.end);
    const measures = {
      qual: rounded(Math.max(0, Math.min(MAX_QUALITY, judged.quality)), 1),
      read_depth: depthOf(support),
      allele_depth: support.carriers.length,
      ab: depthOf(support) > 0 ? rounded(fractionOf(support), 4) : null,
    };
    const evidence =
      claims.length > 0
        ? claims.map((claim) => claim.evidence).sort(byCaller)
        : [{ caller: OWN_CALLER, ...measures }];
    return {
      ...normalise({ chrom: this.plan.chrom, pos: edit.start + 1, ref, alt: edit.bases }, this.genome),
      end: null,
      ...measures,
      ...(inNormal && pairValues(countOf(support), countOf(inNormal.support))),
      hz: this.zygosity(judged, circumstances.model),
      filter: filters.join('&') || 'PASS',
      flags: flags.join('&') || null,
      callers: callersOf(evidence),
      phase: null,
      evidence,
    };
  }
}

/** Edits that differ only in which side of a neighbour they lie on are one allele once each stands alone. */
function distinct(drafts: DraftCall[]): DraftCall[] {
  const byAllele = new Map<string, DraftCall>();
  for (const draft of drafts.toSorted((a, b) => b.call.qual! - a.call.qual!)) {
    const key = `${draft.call.pos} ${draft.call.ref} ${draft.call.alt}`;
    const kept = byAllele.get(key)?.call;
    if (!kept) {
      byAllele.set(key, draft);
      continue;
    }
    const outside = [...draft.call.evidence, ...kept.evidence].filter(({ caller }) => caller !== OWN_CALLER);
    if (outside.length > 0)
      kept.evidence = [...new Map(outside.map((each) => [each.caller, each])).values()].sort(byCaller);
    kept.callers = callersOf(kept.evidence);
    if (kept.hz === 'het' && draft.call.filter === 'PASS' && kept.phase !== draft.call.phase)
      Object.assign(kept, { hz: 'hom', phase: null });
  }
  const kept = new Set(byAllele.values());
  return drafts.filter((draft) => kept.has(draft));
}
