import type { Discordance } from '../../core/analysis/validation.js';
import { variantKey, type Allele, type Call } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import { normalise } from '../normalise.js';
import { isPassing } from '../quality/call-stats.js';
import { byPlace, haveSameCopies, matchHaplotypes, type Edit } from './haplotypes.js';

/** A variant, spelt in any way. */
export type Compared = Allele & Pick<Call, 'hz' | 'filter' | 'read_depth' | 'ab'>;

/** A variant, normalised, and what became of it. */
export interface Outcome {
  variant: Compared;
  side: 'truth' | 'calls';
  /** Null if it was matched. */
  reason: Discordance['reason'] | null;
}

type Entry = Edit & { variant: Compared };

const COPIES: Record<string, Edit['copies'] | undefined> = { het: 1, hom: 2, hemi: 2 };

/** A substitution of several bases counts as its SNVs, so that the figures do not depend on how a caller joins them. */
function splitSubstitution(variant: Compared): Compared[] {
  const { pos, ref, alt } = variant;
  if (ref.length !== alt.length || ref.length === 1) return [variant];
  return [...ref].flatMap((base, at) =>
    base === alt[at] ? [] : [{ ...variant, pos: pos + at, ref: base, alt: alt[at]! }],
  );
}

/** It is not moved: shifting an indel past a neighbour would change the haplotype that the two make. */
function toEntry(variant: Compared, genome: Genome, byGenotype: boolean): Entry {
  const { pos, ref, alt, hz } = variant;
  const shorter = Math.min(ref.length, alt.length);
  let before = 0;
  let after = 0;
  while (before < shorter && ref[before] === alt[before]) before++;
  while (before + after < shorter && ref.at(-1 - after) === alt.at(-1 - after)) after++;
  return {
    start: pos - 1 + before,
    end: pos - 1 + ref.length - after,
    bases: alt.slice(before, alt.length - after),
    copies: byGenotype ? (COPIES[hz ?? ''] ?? null) : null,
    variant: normalise(variant, genome),
  };
}

/**
 * Compares the variants of one contig by haplotype. With `byGenotype`, the right allele in the wrong number of
 * copies is both missed and false. A call that did not pass finds nothing, and has no outcome of its own.
 */
export function compareContig(
  genome: Genome,
  chrom: string,
  sides: { truth: readonly Compared[]; calls: readonly Compared[] },
  byGenotype: boolean,
): Outcome[] {
  const entriesOf = (variants: readonly Compared[]) => {
    const entries = variants
      .flatMap(splitSubstitution)
      .map((variant) => toEntry(variant, genome, byGenotype));
    return entries
      .sort(byPlace)
      .filter((entry, index) => index === 0 || byPlace(entries[index - 1]!, entry) !== 0);
  };
  const reference = (start: number, end: number) => genome.bases(chrom, start, end);

  /** Gives the entries that are left over on each side. */
  function match(truth: Entry[], calls: Entry[]): [Entry[], Entry[]] {
    if (truth.length === 0 || calls.length === 0) return [truth, calls];
    const matched = matchHaplotypes(truth, calls, reference, genome.contig(chrom)!.length);
    // Records that overlap fit on no haplotype, and still agree if both sides have them.
    const spare = new Map(
      calls.filter((call) => !matched.has(call)).map((call) => [variantKey(call.variant), call]),
    );
    for (const entry of truth) {
      const twin = matched.has(entry) ? undefined : spare.get(variantKey(entry.variant));
      if (twin && haveSameCopies(twin, entry)) matched.add(entry).add(twin);
    }
    return [truth.filter((entry) => !matched.has(entry)), calls.filter((call) => !matched.has(call))];
  }

  const truth = entriesOf(sides.truth.filter(isPassing));
  const calls = entriesOf(sides.calls.filter(isPassing));
  const reasons = new Map<Entry, Discordance['reason']>();
  const blame = (entries: Entry[], reason: Discordance['reason']) =>
    entries.forEach((entry) => reasons.set(entry, reason));

  const unmatched = match(truth, calls);
  blame(unmatched.flat(), 'genotype');
  for (const entry of unmatched.flat()) entry.copies = null;
  const [missed, wrong] = byGenotype ? match(...unmatched) : unmatched;
  blame(wrong, 'absent');
  blame(missed, 'filtered');
  blame(match(missed, entriesOf(sides.calls.filter((call) => !isPassing(call))))[0], 'absent');

  const outcomes = (entries: Entry[], side: Outcome['side']) =>
    entries.map((entry): Outcome => ({ variant: entry.variant, side, reason: reasons.get(entry) ?? null }));
  return [...outcomes(truth, 'truth'), ...outcomes(calls, 'calls')].sort(
    (a, b) => a.variant.pos - b.variant.pos,
  );
}
