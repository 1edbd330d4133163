// The scorer matches alleles exactly. This tells which of its errors are the right two haplotypes, written another way.
import { join } from 'node:path';
import { execa } from 'execa';
import type { Call } from '../../src/core/variants/variant.js';
import { applyEdits, byPosition, editOf, trimmedEdit, type Edit } from '../../src/genomics/calling/edits.js';
import { ReferenceSlice } from '../../src/genomics/calling/sequence.js';
import { openGenome, type Genome } from '../../src/genomics/genome.js';
import { callsIn, TEST_DATA } from './workspace.js';

/** Further apart than this, two records are not spellings of one change. */
const REACH = 60;
const MAX_HETEROZYGOUS = 10;

function sequenceOf(reference: ReferenceSlice, edits: Edit[]): string | null {
  const ordered = edits.toSorted(byPosition);
  const overlaps = ordered.some((edit, at) => at > 0 && edit.start < ordered[at - 1]!.end);
  return overlaps ? null : applyEdits(reference, reference, ordered);
}

/** Every pair of sequences that the records could mean, since the truth has no phase. */
function pairsOf(reference: ReferenceSlice, calls: Call[]): Set<string> {
  const editOfCall = ({ pos, ref, alt }: Call): Edit => {
    const span = { start: pos - 1, end: pos - 1 + ref.length };
    // An indel's anchor may be changed by another record.
    return ref[0] === alt[0]
      ? trimmedEdit(reference, { ...span, start: pos }, alt.slice(1))
      : editOf(span.start, span.end, alt);
  };
  const onBoth = calls.filter(({ hz }) => hz === 'hom').map(editOfCall);
  const onOne = calls.filter(({ hz }) => hz !== 'hom').map(editOfCall);
  const pairs = new Set<string>();
  for (let phases = 0; onOne.length <= MAX_HETEROZYGOUS && phases < 1 << onOne.length; phases++) {
    const copies = [0, 1].map((copy) =>
      sequenceOf(reference, [...onBoth, ...onOne.filter((_, at) => ((phases >> at) & 1) === copy)]),
    );
    if (!copies.includes(null)) pairs.add(copies.sort().join());
  }
  return pairs;
}

function agreeAround(chrom: string, pos: number, sides: Call[][], genome: Genome): boolean {
  const near = sides.map((calls) =>
    calls.filter((call) => call.chrom === chrom && Math.abs(call.pos - pos) < 20 * REACH),
  );
  const places = near.flat().sort((a, b) => a.pos - b.pos);
  let start = pos;
  let end = pos;
  for (const call of places) if (call.pos < end + REACH) end = Math.max(end, call.pos + call.ref.length);
  for (const call of places.toReversed())
    if (call.pos + call.ref.length > start - REACH) start = Math.min(start, call.pos);
  const reference = new ReferenceSlice(start - 1, genome.bases(chrom, start - 1, end));
  const [truth, called] = near.map((calls) =>
    pairsOf(
      reference,
      calls.filter((call) => call.pos >= start && call.pos <= end),
    ),
  );
  return [...truth!].some((pair) => called!.has(pair));
}

/** The false and missed indels at which the calls spell another sequence than the truth does. */
export async function wrongIndelSequences(vcf: string, folder: string): Promise<number> {
  const { stderr } = await execa(join(TEST_DATA, 'tools/score'), [vcf, folder, '--list']);
  const errors = stderr
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([, , , removed, added]) => removed === '-' || added === '-');
  const counts = ({ filter, alt }: Call) => (filter ?? 'PASS') === 'PASS' && /^[ACGT]+$/.test(alt);
  const sides = [
    (await callsIn(join(folder, 'truth.vcf.gz'))).filter(counts),
    (await callsIn(vcf)).filter(counts),
  ];
  const genome = await openGenome(join(folder, 'ref.fa'));
  const wrong = errors.filter(([, chrom, pos]) => !agreeAround(chrom!, Number(pos), sides, genome));
  genome.close();
  return wrong.length;
}
