// Whether a variant is of one of CIViC's classes, such as "Exon 19 Deletion" or "Loss-of-function".
import { eventTypeOf } from '../../core/findings/event-type.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { NULL_TERMS, residueOf } from '../classification/neighbours.js';
import { cutsOnlyTheEnd, isKnownHarmful, isKnownHarmless } from '../classification/tumour-harm.js';
import type { Effect } from '../consequences/effect.js';
import { isInFrameIndel } from './change-shape.js';
import type { Annotated } from './reader.js';
import type { VariantClass } from './tables/civic-names.js';

/** A `possible` member has the class's shape, but nothing shows that it has its effect. */
export type Membership = 'member' | 'possible' | null;

export interface Candidate {
  target: Annotated;
  /** On the gene whose classes are asked about. */
  effect: Effect;
  isSuppressor: boolean;
  /** CIViC has supporting evidence for this very change. */
  isNamed: boolean;
}

type Exons = [first: number, last: number];

/** For a caller's gain that Varya did not judge: three times the usual copies. */
const AMPLIFIED_COPIES = 6;
const LOST_COPIES = 0.5;
const LIKELY_SPLICING = 0.5;
/** The branch point and the pyrimidines after it, whose deletion skips the next exon. */
export const ACCEPTOR_REACH = 40;
export const DONOR_REACH = 8;
const LEAST_DELETED_PYRIMIDINES = 5;
/** Papers count an exon of NPM1 that its MANE transcript lacks. */
const RENUMBERED: Record<string, number | undefined> = { 'NPM1 12': 11 };
/** In an oncogene an exon's deletion means a few codons of it, except here. */
const WHOLE_EXON_DELETIONS = ['EGFR 4'];
const TANDEM_DUPLICATION_EXONS: Record<string, Exons | undefined> = { FLT3: [14, 15], KIT: [11, 11] };

const memberIf = (isSure: boolean): Membership => (isSure ? 'member' : 'possible');
const symbolOf = ({ placed }: Effect) => placed.transcript.gene.symbol;
const growthOf = ({ allele }: Annotated) => allele.alt.length - allele.ref.length;
const isNull = ({ term }: Effect) => [...NULL_TERMS, 'start_lost', 'transcript_ablation'].includes(term);

/** A class's exons, as the gene's main transcript numbers them. */
export const exonsOn = (symbol: string, exons: Exons): Exons =>
  exons.map((exon) => RENUMBERED[`${symbol} ${exon}`] ?? exon) as Exons;

function liesIn(effect: Effect, exons: Exons): boolean {
  const [first, last] = exonsOn(symbolOf(effect), exons);
  const [from = 0, to = from] = effect.columns.exon?.split('-').map(Number) ?? [];
  return from <= last && to >= first;
}

function losesFunction({ target: { row }, effect }: Candidate): boolean {
  const residue = residueOf(effect);
  const isEndOnly = residue !== null && cutsOnlyTheEnd(effect.placed.transcript, residue);
  return isNull(effect) && (!isEndOnly || isKnownHarmful(row));
}

/** Most changes of a cancer gene are passengers. A stop drives only where the gene's loss does. */
function isDriver(candidate: Candidate): boolean {
  const { target, effect, isSuppressor, isNamed } = candidate;
  if (isNull(effect)) return isSuppressor ? losesFunction(candidate) : isNamed;
  return isNamed || target.row.cancer_hotspot !== null || isKnownHarmful(target.row);
}

function skipsExon({ target, effect }: Candidate, number: number): Membership {
  const { placed } = effect;
  const exon = placed.exons[number - 1];
  if (!exon) return null;
  const { pos, ref, alt } = target.allele;
  const anchor = ref.length !== alt.length && ref[0] === alt[0] ? 1 : 0;
  const changed = { start: pos - 1 + anchor, end: pos - 1 + ref.length };
  const { start, end } =
    placed.transcript.strand === 1 ? changed : { start: -changed.end, end: -changed.start };
  const touches = (from: number, to: number) => start < to && end > from;
  const atDonor = touches(exon.end - 3, exon.end + DONOR_REACH);
  const intronBases = exon.start - (placed.exons[number - 2]?.end ?? exon.start);
  const atAcceptor = touches(exon.start - Math.min(ACCEPTOR_REACH, intronBases / 2), exon.start + 1);
  if (!atDonor && !atAcceptor) return null;
  const { func } = effect.columns;
  return memberIf(
    /splice_(donor|acceptor)_variant|5th_base/.test(func) ||
      // The exon's last base and the intron's third are the donor's too.
      touches(exon.end - 1, exon.end + 3) ||
      (atAcceptor && start < exon.start && -growthOf(target) >= LEAST_DELETED_PYRIMIDINES) ||
      (target.row.spliceai ?? 0) >= LIKELY_SPLICING,
  );
}

function meansWholeExons({ effect, isSuppressor }: Candidate, [first, last]: Exons): boolean {
  return isSuppressor || last > first || WHOLE_EXON_DELETIONS.includes(`${symbolOf(effect)} ${first}`);
}

function inExons(
  candidate: Candidate,
  { exons, change }: Extract<VariantClass, { kind: 'exon' }>,
): Membership {
  const { target, effect } = candidate;
  if (change === 'skipping') return skipsExon(candidate, exons[0]);
  if (!liesIn(effect, exons)) return null;
  if (change === 'frameshift') return effect.term === 'frameshift_variant' ? 'member' : null;
  if (!isInFrameIndel(effect)) return null;
  if (change === 'insertion') return growthOf(target) > 0 ? 'member' : null;
  return growthOf(target) < 0 && !meansWholeExons(candidate, exons) ? 'member' : null;
}

function asMutation(candidate: Candidate, category: Extract<VariantClass, { kind: 'mutation' }>): Membership {
  const { target, effect } = candidate;
  const { exons, domain, exceptResidue, isActivating } = category;
  if (exons && !liesIn(effect, exons)) return null;
  if ((isActivating ?? domain ?? exceptResidue) && isNull(effect)) return null;
  if (exceptResidue !== undefined && exceptResidue === residueOf(effect)) return null;
  if (domain && !target.row.domain?.toLowerCase().includes(domain))
    return target.row.not_loaded?.includes('domains') ? 'possible' : null;
  return memberIf(isDriver(candidate));
}

function ofSmallVariant(candidate: Candidate, category: VariantClass): Membership {
  const { target, effect } = candidate;
  if (category.kind === 'exon') return inExons(candidate, category);
  const changesProtein = /HIGH|MODERATE|UNKNOWN/.test(effect.columns.impact);
  if (!changesProtein && !isKnownHarmful(target.row)) return null;
  switch (category.kind) {
    case 'mutation':
      return asMutation(candidate, category);
    case 'loss_of_function':
      return memberIf(
        isNull(effect)
          ? losesFunction(candidate)
          : isKnownHarmful(target.row) || target.row.cancer_hotspot !== null,
      );
    case 'truncation':
      return /stop_gained|frameshift/.test(effect.term) ? memberIf(losesFunction(candidate)) : null;
    case 'frameshift':
      return effect.term === 'frameshift_variant' ? memberIf(losesFunction(candidate)) : null;
    case 'tandem_duplication': {
      const exons = TANDEM_DUPLICATION_EXONS[symbolOf(effect)];
      const isInserted = growthOf(target) > 0 && growthOf(target) % 3 === 0;
      return isInserted && (!exons || liesIn(effect, exons)) ? memberIf(exons !== undefined) : null;
    }
    case 'deleted_residues': {
      const [first, last] = category.residues;
      return new RegExp(`^p\\.\\D+${first}_\\D+${last}del$`).test(effect.columns.protein ?? '')
        ? 'member'
        : null;
    }
    // One broken copy is not the loss of both.
    case 'loss':
    case 'biallelic_loss':
      return losesFunction(candidate) ? 'possible' : null;
    case 'unclear':
      return 'possible';
    case 'amplification':
      return null;
  }
}

function ofLargeEvent(candidate: Candidate, category: VariantClass): Membership {
  const { target, effect, isSuppressor } = candidate;
  const { alt, copy_number: copies, biomarker } = target.allele;
  const { taken, placed } = effect;
  if (!taken?.part.exons && !taken?.part.isWhole) return null;
  const type = eventTypeOf(alt);
  if (category.kind === 'amplification') {
    const cds = placed.cds ?? { start: 0, end: placed.length };
    const share =
      (Math.min(taken.bases.end, cds.end) - Math.max(taken.bases.start, cds.start)) / (cds.end - cds.start);
    const isJudged = biomarker === 'amplification' && (effect === target.effects[0] || share > 0.5);
    if (type !== 'duplication' || !(isJudged || share > 0.5)) return null;
    return memberIf(isJudged || (share === 1 && (copies ?? 0) >= AMPLIFIED_COPIES));
  }
  if (type !== 'deletion' || effect.columns.impact !== 'HIGH') return null;
  const isDeep = biomarker === 'homozygous_loss' || (copies ?? Infinity) < LOST_COPIES;
  switch (category.kind) {
    case 'loss':
    case 'biallelic_loss':
      return memberIf(isDeep);
    case 'mutation':
    case 'loss_of_function': {
      if (category.kind === 'mutation' && (!isSuppressor || Object.keys(category).length > 1)) return null;
      // Tumours lose one copy of whole arms, which alone inactivates nothing.
      return memberIf(isDeep || taken.part.frame === 'out');
    }
    case 'exon': {
      const { exons, change } = category;
      const isThese = taken.part.exons === [...new Set(exons)].join('-');
      const fits = change === 'skipping' || (change === 'deletion' && meansWholeExons(candidate, exons));
      return isThese && fits ? 'member' : null;
    }
    default:
      return null;
  }
}

export function membershipOf(candidate: Candidate, category: VariantClass): Membership {
  const { allele, row } = candidate.target;
  if (isKnownHarmless(row)) return null;
  return (isSequenceAllele(allele) ? ofSmallVariant : ofLargeEvent)(candidate, category);
}
