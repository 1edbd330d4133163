// What a sample's calls and depth say of a large event or a repeat.
import { eventTypeOf } from '../../../core/findings/event-type.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import { REPEAT } from '../../../core/findings/repeat.js';
import { isSequenceAllele } from '../../../core/findings/small-variant.js';
import type { Allele } from '../../../core/variants/variant.js';
import { areOneEvent, asEvent } from '../../../genomics/comparison/large-events.js';
import { eventGenotype } from '../../../genomics/inheritance/event-genotype.js';
import { isPassing } from '../../../genomics/quality/call-stats.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { targetsUnder } from '../families/event-genotypes.js';
import { fromReads } from '../families/genotypes.js';
import { type Reading, byCall, callsAround } from './calls.js';
import type { Asked } from './question.js';

/** Callers seldom agree on an event's ends. */
const REACH_BASES = 50;

/** The fewest reads at either end. It is 0 outside the targets, or where breakpoints were not looked for. */
async function breakpointDepth(
  context: VariantReader,
  result: AnalysedSample,
  event: Allele,
): Promise<number> {
  const count = fromReads(context, result);
  if (!count || !result.run.copy_number || result.sample.type_hs === 'ampl') return 0;
  const { chrom } = event;
  const places = [event.pos, event.end ?? event.pos];
  const targets = await targetsUnder(
    context,
    result,
    places.map((pos) => ({ ...event, pos: pos - 1, end: pos })),
  );
  const targeted = places.filter((pos) =>
    targets.overlapping(chrom, pos - 1, pos).some(({ state }) => state !== 'homologous'),
  );
  if (targeted.length === 0) return 0;
  const supports = await withSampleAnnotator(context, result.sample, ({ genome }) => {
    const probes = targeted.map((pos) => {
      const ref = genome.bases(chrom, pos - 1, pos);
      return { chrom, pos, ref, alt: ref === 'A' ? 'C' : 'A' };
    });
    return count(probes, genome, new AbortController().signal);
  });
  return Math.min(...supports.map(({ depth }) => depth));
}

/** `allele` is as it was asked, and `event` the same as a symbolic allele. */
export async function readEvent(
  context: VariantReader,
  result: AnalysedSample,
  allele: Asked,
  event: Allele,
): Promise<Reading> {
  const calls = (await callsAround(context, result, event, REACH_BASES)).flatMap((call) => {
    const span = kindOfRow(call) === REPEAT ? undefined : asEvent(call);
    return span ? { call, span } : [];
  });
  const same = calls.find(({ call, span }) => call.id === allele.id || areOneEvent(event, span))?.call;
  if (same)
    return byCall(
      !isPassing(same) ? 'doubtful_call' : same.mosaic_level == null ? 'called' : 'low_level',
      same,
    );
  // A tandem duplication may be written as an insertion, and a loss as <CNV>, so any type of event leaves it open.
  if (calls[0]) return { ground: 'other_change', call: calls[0].call };

  const targets = (await targetsUnder(context, result, [event])).overlapping(
    event.chrom,
    event.pos,
    event.end ?? event.pos,
  );
  const byDepth = eventGenotype(event, { events: [], targets, breakpointDepth: 0 });
  if (byDepth !== 'no_call') return { ground: byDepth === 'ref' ? 'copy_number' : 'not_measured' };
  // The ends of a symbolic loss or gain may be only those of the exons that it takes.
  const hasTrueEnds = isSequenceAllele(allele) || /inversion|insertion|breakend/.test(eventTypeOf(event.alt));
  const depth = hasTrueEnds ? await breakpointDepth(context, result, event) : 0;
  const byReads = eventGenotype(event, { events: [], targets: [], breakpointDepth: depth });
  return byReads === 'ref'
    ? { ground: 'breakpoints', allele_depth: 0, read_depth: depth }
    : { ground: 'not_measured' };
}

/** A repeat changes its length between relatives, so the question is whether the locus is expanded. */
export async function readRepeat(
  context: VariantReader,
  result: AnalysedSample,
  locus: Allele,
): Promise<Reading> {
  const call = (await callsAround(context, result, locus, 0)).find((each) => kindOfRow(each) === REPEAT);
  if (!call) return { ground: 'not_measured' };
  if (!isPassing(call)) return { ground: 'doubtful_call', call };
  if (call.repeat_verdict === 'normal') return { ground: 'repeat_length', call };
  return {
    ground: /^(pathogenic|carrier)$/.test(call.repeat_verdict ?? '') ? 'called' : 'other_change',
    call,
  };
}
