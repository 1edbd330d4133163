// A caller that joins neighbours writes a homozygous change beside a heterozygous one as two heterozygous alleles.
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { variantKey, type Call } from '../../core/variants/variant.js';
import type { Genome } from '../../genomics/genome.js';
import { joinEdits, spellingsOf } from '../../genomics/haplotype.js';
import type { Edit } from '../../genomics/hgvs/edit.js';
import { matchesGenome } from '../../genomics/normalise.js';

const sumOf = (a: number | null, b: number | null) => (a === null || b === null ? null : a + b);

function onBothCopies(first: Call, second: Call): Call {
  const allele_depth = sumOf(first.allele_depth, second.allele_depth);
  const balance = sumOf(first.ab, second.ab);
  const ab = balance === null ? null : Math.min(1, Math.round(balance * 10_000) / 10_000);
  const evidence = first.evidence.map((seen) => ({ ...seen, allele_depth, ab }));
  const filter = second.filter === 'PASS' ? second.filter : first.filter;
  return { ...first, hz: 'hom', phase: null, allele_depth, ab, evidence, filter };
}

/** The stretches of edits between the shared ones. */
function runsApartFrom(edits: Edit[], isShared: (edit: Edit) => boolean): Edit[][] {
  const runs: Edit[][] = [[]];
  for (const edit of edits) {
    if (isShared(edit)) runs.push([]);
    else runs.at(-1)!.push(edit);
  }
  return runs.filter(({ length }) => length > 0);
}

function regroup(first: Call, second: Call, genome: Genome): Call[] {
  const { chrom, pos } = first;
  const pair = [first, second];
  const areOpposite =
    pair.every(({ hz }) => hz === 'het') && (first.phase === null || first.phase !== second.phase);
  if (!areOpposite || first.alt === second.alt) return pair;
  if (!pair.every((call) => isSequenceAllele(call) && matchesGenome(call, genome))) return pair;
  const keyOf = (edit: Edit) => variantKey(joinEdits(chrom, [edit], genome));
  for (const ours of spellingsOf(first))
    for (const theirs of spellingsOf(second)) {
      const theirKeys = theirs.map(keyOf);
      const shared = new Set(ours.map(keyOf).filter((key) => theirKeys.includes(key)));
      if (shared.size === 0) continue;
      const isShared = (edit: Edit) => shared.has(keyOf(edit));
      const callsOf = (call: Call, runs: Edit[][]) =>
        runs.map((run) => ({ ...call, ...joinEdits(chrom, run, genome) }));
      const phased = (call: Call, copy: number) => ({
        ...call,
        phase: call.phase ?? `${chrom}:${pos}:${copy}`,
      });
      return [
        ...callsOf(
          onBothCopies(first, second),
          runsApartFrom(ours, (edit) => !isShared(edit)),
        ),
        ...callsOf(phased(first, 1), runsApartFrom(ours, isShared)),
        ...callsOf(phased(second, 2), runsApartFrom(theirs, isShared)),
      ];
    }
  return pair;
}

/**
 * Where a sample's two alleles of one REF share a change, it becomes a homozygous call, and the rest of each allele a
 * phased heterozygous one. The two may stand in one record or in neighbouring ones.
 */
export async function* separateSharedChanges(
  batches: AsyncIterable<Call[]>,
  genome: Genome,
): AsyncIterable<Call[]> {
  let site: Call[] = [];
  const finished = () => (site.length === 2 ? regroup(site[0]!, site[1]!, genome) : site);
  for await (const calls of batches) {
    const ready: Call[] = [];
    for (const call of calls) {
      const [open] = site;
      if (open && (open.pos !== call.pos || open.ref !== call.ref || open.chrom !== call.chrom)) {
        ready.push(...finished());
        site = [];
      }
      site.push(call);
    }
    yield ready;
  }
  yield finished();
}
