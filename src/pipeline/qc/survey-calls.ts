import type { VcfStats } from '../../core/analysis/qc.js';
import { canonicalContig, type Call } from '../../core/variants/variant.js';
import { asIfAlone } from '../../genomics/calling/origin.js';
import { readCalls } from '../../genomics/formats/vcf/calls.js';
import { IntervalIndex, padIntervals, type Interval } from '../../genomics/intervals.js';
import { CallStats, isPassing, isSnv } from '../../genomics/quality/call-stats.js';

export interface CallSurvey {
  stats: VcfStats;
  /** The calls in the sampled regions. */
  sampled: Call[];
  /** Of those, the SNVs whose reads can be trusted to show contamination. */
  cleanSnvs: Call[];
  onX: Call[];
}

/** Reads that are misaligned round an indel show false reference bases. */
const INDEL_MARGIN = 10;
/** X has some 100,000 SNVs in a genome; sex needs far fewer. */
const X_CALL_STEP_AFTER = 10_000;

/** A tumour's lost copies look like contaminated homozygous sites. Its normal tells the two apart. */
const mayBeHomozygous = ({ somatic_status, normal_ab }: Call) => !somatic_status || (normal_ab ?? 0) >= 0.9;

/** One pass over the calls, keeping no more of them than the sampled regions hold. */
export async function surveyCalls(path: string, regions: readonly Interval[]): Promise<CallSurvey> {
  const index = new IntervalIndex(regions);
  const stats = new CallStats();
  const sampled: Call[] = [];
  const onX: Call[] = [];
  let xCalls = 0;
  for await (const calls of readCalls({ path, name: path })) {
    for (const call of calls) stats.add(call);
    for (const call of asIfAlone(calls)) {
      // A copy, since the strings of a call keep the whole chunk of the file that they came from alive.
      if (index.overlaps(call.chrom, call.pos - 1, call.pos - 1 + call.ref.length))
        sampled.push(structuredClone(call));
      else if (canonicalContig(call.chrom) === 'X' && (++xCalls <= X_CALL_STEP_AFTER || xCalls % 10 === 0))
        onX.push(structuredClone(call));
    }
  }

  const indels = sampled
    .filter(({ ref, alt }) => ref.length !== alt.length)
    .map(({ chrom, pos, ref }) => ({ chrom, start: pos - 1, end: pos - 1 + ref.length }));
  const nearIndels = new IntervalIndex(padIntervals(indels, INDEL_MARGIN));
  const cleanSnvs = sampled.filter(
    (call) =>
      isSnv(call) &&
      isPassing(call) &&
      mayBeHomozygous(call) &&
      !nearIndels.overlaps(call.chrom, call.pos - 1, call.pos),
  );
  return { stats: stats.figures(), sampled, cleanSnvs, onX };
}
