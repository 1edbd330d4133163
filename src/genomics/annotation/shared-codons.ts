// What a sample's substitutions in one codon mean for each other's rows.
import type { Impact } from '../../core/variants/columns.js';
import type { Annotation, Call } from '../../core/variants/variant.js';
import { codonHit, combineHits, sharesCodon, type CodonHit } from '../consequences/same-codon.js';
import { bySeverity, TERM_IMPACTS, worseImpact, type Term } from '../consequences/terms.js';
import type { Transcript } from '../genes/transcript.js';
import { ON_EVERY_HAPLOTYPE } from '../haplotype.js';
import { warn, type Annotated } from '../sources/reader.js';

export interface CarriedAllele {
  call: Call;
  annotated: Annotated;
}

type Hit = CodonHit & CarriedAllele;

/** Three bases with three other alleles each. */
const MOST_NEIGHBOURS = 8;

const termsOf = (func: string | null) => (func?.split('&') ?? []) as Term[];
const isWorse = (impact: Impact, than: Impact) => worseImpact(than, impact) !== than;

/** On the main transcript and on MANE's, which may read the same bases in another frame. */
function hitsOf({ call, annotated }: CarriedAllele): Hit[] {
  const hits: Hit[] = [];
  for (const effect of annotated.effects) {
    if (!effect.mrnaEdit) continue;
    if (effect !== annotated.effects[0] && !effect.placed.transcript.rank.startsWith('mane_')) continue;
    // An unphased call is on a haplotype of its own, which only a homozygous neighbour is sure to share.
    const phase = ON_EVERY_HAPLOTYPE.has(call.hz) ? null : (call.phase ?? `${call.pos} ${call.alt}`);
    const hit = codonHit(effect, phase);
    if (hit) hits.push({ ...hit, call, annotated });
  }
  return hits;
}

/** The 1-based place on the genome past which no change can share a codon with this one. */
export function codonReach(allele: CarriedAllele): number {
  return hitsOf(allele).reduce((most, { lastPos }) => Math.max(most, lastPos), 0);
}

const phaseSetOf = ({ call }: Hit) => call.phase?.replace(/:\d+$/, '');

/** Phase set 0 is a whole chromosome phased by statistics, which is too often wrong to part two neighbours. */
function mayShareCodon(hit: Hit, other: Hit): boolean {
  const set = phaseSetOf(hit);
  const areApart = set !== undefined && set === phaseSetOf(other) && !set.endsWith(':0');
  return sharesCodon(hit, areApart ? other : { ...other, phase: null });
}

function groupOf(hit: Hit, nearby: Hit[], belongs: (member: Hit, other: Hit) => boolean): Hit[] {
  const group = [hit];
  for (const other of nearby) if (group.every((member) => belongs(member, other))) group.push(other);
  return group;
}

function showCombined(hit: Hit, group: Hit[]): void {
  const { row, effects } = hit.annotated;
  const { cdna, protein, func, impact } = combineHits(group);
  row.worst_impact = worseImpact(row.worst_impact as Impact, impact);
  if (hit.effect !== effects[0]) return;
  row.combined_cdna = cdna;
  row.combined_protein = protein;
  row.combined_func = func;
  // A homozygous change makes the joint codon on one copy only, for which its heterozygous neighbour's row stands.
  const isOnEveryCopy = hit.phase !== null || group.every(({ phase }) => phase === null);
  if (!isOnEveryCopy || protein === row.protein) return;
  warn(row, 'codon_shared');
  if (!isWorse(impact, row.impact as Impact)) return;
  row.impact = impact;
  row.func = bySeverity([...termsOf(func), ...termsOf(row.func)]).join('&');
}

/** Names changes that share a codon as one, and gives each the worse of its own effect and the joint one. */
export function combineCodons(carried: CarriedAllele[]): void {
  const byTranscript = new Map<Transcript, Hit[]>();
  for (const allele of carried)
    for (const hit of hitsOf(allele)) {
      const { transcript } = hit.effect.placed;
      if (!byTranscript.has(transcript)) byTranscript.set(transcript, []);
      byTranscript.get(transcript)!.push(hit);
    }
  for (const hits of byTranscript.values())
    hits.forEach((hit, at) => {
      const nearby = hits
        .slice(Math.max(0, at - MOST_NEIGHBOURS), at + MOST_NEIGHBOURS + 1)
        .filter((other) => other.firstCodon < hit.endCodon && hit.firstCodon < other.endCodon);
      if (nearby.length === 1) return;
      const certain = groupOf(hit, nearby, sharesCodon);
      if (certain.length > 1) showCombined(hit, certain);
      const possible = groupOf(hit, nearby, mayShareCodon);
      const { row } = hit.annotated;
      if (
        hit.phase !== null &&
        possible.length > certain.length &&
        isWorse(combineHits(possible).impact, row.impact as Impact)
      )
        warn(row, 'codon_phase_unknown');
    });
}

/** Makes an allele that was annotated alone stand for the codon that a sample's row shows it to be part of. */
export function takeSharedCodon(
  { row, effects }: Annotated,
  stored: Pick<
    Annotation,
    'warnings' | 'transcript' | 'combined_cdna' | 'combined_protein' | 'combined_func'
  >,
): void {
  const [alone] = effects;
  if (!stored.warnings?.includes('codon_shared') || alone?.columns.transcript !== stored.transcript) return;
  const atSplicing = termsOf(alone.columns.func).filter((term) => term.startsWith('splice'));
  const terms = bySeverity([...termsOf(stored.combined_func), ...atSplicing]);
  const term = terms[0]!;
  const columns = {
    ...alone.columns,
    cdna: stored.combined_cdna,
    protein: stored.combined_protein,
    func: terms.join('&'),
    impact: TERM_IMPACTS[term],
  };
  effects[0] = { ...alone, columns, term };
  // These scores are of a residue that the patient does not have.
  Object.assign(row, columns, { revel: null, alphamissense: null });
}
