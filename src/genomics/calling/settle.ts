import type { CallerEvidence } from '../../core/variants/variant.js';
import { explainAsDiploid } from './diploid.js';
import { applyEdits, byPosition, conflict, isSnv, joinEdits, lengthChange, type Edit } from './edits.js';
import { carries, type Explanation } from './explanation.js';
import type { HaplotypePool } from './haplotypes.js';
import { explainAsMixture } from './mixture.js';
import type { NormalWindow } from './normal.js';
import { areOthersForeign } from './placement.js';
import { groupIntoMutations } from './priors.js';
import { supportFor, type Support } from './support.js';
import type { Model } from './windows.js';

/** One allele that an outside caller reported, in the one spelling. */
export interface Claim {
  edits: Edit[];
  evidence: CallerEvidence;
  isHomozygous: boolean;
  /** The caller's own reasons for doubt. */
  filters: string[];
}

/** What the reads say about one change. */
export interface Finding {
  edit: Edit;
  /** What `edit` was joined from. */
  parts: Edit[];
  /** False for a caller's claim that the reads are better explained without. */
  isConfirmed: boolean;
  isHomozygous: boolean;
  quality: number;
  heterozygousQuality: number;
  support: Support;
  /** At most one for each caller. */
  claims: Claim[];
  /** Only in a pair. `finding` is the normal's own, where it has the change. */
  inNormal?: { support: Support; finding?: Finding };
}

const MAX_RESPELT_EDITS = 8;

/**
 * Databases list inherited changes one by one, so those stay apart, with their phase, unless they are plainly a
 * replacement: a gap that touches another edit, or lies among several.
 */
function isInheritedAsOne(group: Edit[], { reference }: HaplotypePool): boolean {
  // Left-aligning may have moved the gap away, so touching is judged by whether the whole keeps any base.
  const newBases = group.reduce((sum, { bases }) => sum + bases.length, 0);
  return !group.every(isSnv) && (group.length > 2 || joinEdits(reference, group).bases.length <= newBases);
}

type IsAcquired = (edit: Edit) => boolean;

/** The sample's mutations, each as its edits. Edits are joined only if they have one origin and the same haplotypes. */
function mutationsOf({ haplotypes }: Explanation, pool: HaplotypePool, isAcquired: IsAcquired): Edit[][] {
  const carriersOf = (edit: Edit) =>
    [isAcquired(edit), ...haplotypes.map((haplotype) => carries(haplotype, [edit]))].join();
  const mutations: Edit[][] = [];
  const seen = new Set<string>();
  for (const { edits } of haplotypes) {
    const runs: Edit[][] = [];
    edits.forEach((edit, index) => {
      if (seen.has(edit.key)) return;
      seen.add(edit.key);
      if (index > 0 && carriersOf(edits[index - 1]!) === carriersOf(edit)) runs.at(-1)!.push(edit);
      else runs.push([edit]);
    });
    for (const { edits: group } of runs.flatMap((run) => groupIntoMutations(run, pool.reference))) {
      const staysApart = !isAcquired(group[0]!) && !isInheritedAsOne(group, pool);
      mutations.push(...(staysApart ? group.map((edit) => [edit]) : [group]));
    }
  }
  return mutations;
}

/** What the explanation holds, with no caller's name on it yet. */
export function findingsOf(explanation: Explanation, pool: HaplotypePool, isAcquired: IsAcquired): Finding[] {
  const { haplotypes } = explanation;
  const isDiploid = explanation.heterozygousQuality !== undefined;
  return mutationsOf(explanation, pool, isAcquired).map((parts) => {
    const support = supportFor(parts, haplotypes, pool);
    const isOnBoth = haplotypes.every((haplotype) => carries(haplotype, parts));
    return {
      edit: joinEdits(pool.reference, parts),
      parts,
      isConfirmed: true,
      isHomozygous: isDiploid && (isOnBoth || areOthersForeign(support)),
      quality: explanation.quality(parts),
      heterozygousQuality: explanation.heterozygousQuality?.(parts) ?? 0,
      support,
      claims: [],
    };
  });
}

function* subsets<Item>(items: readonly Item[]): Iterable<Item[]> {
  for (let mask = 1; mask < 1 << items.length; mask++) yield items.filter((_, index) => mask & (1 << index));
}

/**
 * Which of one caller's claims stands behind each edit of the sample's haplotypes, by the edit's key. A claim
 * counts if it has the edit, or if it helps to spell the same haplotype another way; `respelt` gains those edits.
 */
function credit(claims: Claim[], { haplotypes }: Explanation, pool: HaplotypePool, respelt: Set<string>) {
  const credited = new Map(claims.flatMap((claim) => claim.edits.map(({ key }) => [key, claim] as const)));
  const spare = claims
    .flatMap(({ edits }) => edits)
    .filter((edit) => !haplotypes.some((haplotype) => carries(haplotype, [edit])))
    .slice(0, MAX_RESPELT_EDITS);
  for (const haplotype of haplotypes) {
    const agreed = haplotype.edits.filter(({ key }) => credited.has(key));
    const gain = (edits: Edit[]) => edits.reduce((sum, edit) => sum + lengthChange(edit), 0);
    for (const subset of agreed.length < haplotype.edits.length ? subsets(spare) : []) {
      const edits = [...agreed, ...subset].sort(byPosition);
      if (
        gain(edits) !== gain(haplotype.edits) ||
        edits.some((edit, at) => at > 0 && conflict(edits[at - 1]!, edit))
      )
        continue;
      if (applyEdits(pool.reference, pool.span, edits) !== haplotype.sequence) continue;
      for (const { key } of haplotype.edits)
        if (!credited.has(key)) credited.set(key, credited.get(subset[0]!.key)!);
      for (const { key } of subset) respelt.add(`${claims[0]!.evidence.caller} ${key}`);
      break;
    }
  }
  return credited;
}

/** Decides a window from its reads, and sets the callers' claims in it against the outcome. None is dropped. */
export function settle(
  pool: HaplotypePool,
  claims: readonly Claim[],
  { model, isTumour }: { model: Model; isTumour: boolean },
  normal?: NormalWindow,
): Finding[] {
  const explanation = model === 'diploid' ? explainAsDiploid(pool) : explainAsMixture(pool);
  const { haplotypes } = explanation;
  const respelt = new Set<string>();
  const callers = [...new Set(claims.map(({ evidence }) => evidence.caller))];
  const credits = callers.map((caller) =>
    credit(
      claims.filter(({ evidence }) => evidence.caller === caller),
      explanation,
      pool,
      respelt,
    ),
  );

  const inherited = normal?.inherited ?? [];
  const inheritedKeys = new Set(inherited.flatMap(({ parts }) => parts.map(({ key }) => key)));
  const findings = findingsOf(explanation, pool, ({ key }) => isTumour && !inheritedKeys.has(key));
  const reported = new Set<string>();
  for (const finding of findings) {
    const { parts } = finding;
    // A caller that found only a part of a replacement did not call it.
    const makers = credits.filter((credited) => parts.every(({ key }) => credited.has(key)));
    for (const credited of makers)
      for (const { key } of parts) reported.add(`${credited.get(key)!.evidence.caller} ${key}`);
    finding.claims = makers.map((credited) => credited.get(parts[0]!.key)!);
  }

  const unconfirmed = (parts: Edit[], isHomozygous: boolean): Finding => ({
    edit: joinEdits(pool.reference, parts),
    parts,
    isConfirmed: false,
    isHomozygous,
    quality: 0,
    heterozygousQuality: 0,
    support: supportFor(parts, haplotypes, pool),
    claims: [],
  });
  const refuted = new Map<string, Finding>();
  for (const claim of claims) {
    const { caller } = claim.evidence;
    const left = claim.edits.filter(
      ({ key }) => !reported.has(`${caller} ${key}`) && !respelt.has(`${caller} ${key}`),
    );
    for (const edit of left) {
      const finding = refuted.get(edit.key) ?? unconfirmed([edit], claim.isHomozygous);
      if (!finding.claims.some(({ evidence }) => evidence.caller === caller)) finding.claims.push(claim);
      refuted.set(edit.key, finding);
    }
  }
  const own = [...findings, ...refuted.values()];
  if (!normal) return own;

  // A tumour may have lost the very copy that carries an inherited variant.
  const lost = [...inherited, ...normal.minor].filter(
    ({ edit }) => !own.some((finding) => finding.edit.key === edit.key),
  );
  return [...own, ...lost.map(({ parts }) => unconfirmed(parts, false))].map((finding) => {
    const same = [...inherited, ...lost].find(({ edit }) => edit.key === finding.edit.key);
    return {
      ...finding,
      inNormal: { support: same?.support ?? normal.supportFor(finding.parts), finding: same },
    };
  });
}
