// Findings that have no place on the genome. Their kinds work them out from a sample's calls.
import { SOURCE_KINDS } from '../../core/analysis/reference.js';
import { KINDS_OF_FINDING } from '../../core/findings/registry.js';
import type { AnnotatedCall, VariantRow } from '../../core/variants/variant.js';

/** No source says anything of them, so no filter on a source may drop one as absent or harmless. */
const EVERY_SOURCE = [...SOURCE_KINDS, 'custom'].join('&');

export type MeasuredFinding = Pick<VariantRow, 'kind' | 'not_loaded'> & { pos: null };

/** Passes the calls on, and adds the measured findings after them. */
export async function* withMeasuredFindings(
  batches: AsyncIterable<AnnotatedCall[]>,
): AsyncIterable<(AnnotatedCall | MeasuredFinding)[]> {
  const measurers = KINDS_OF_FINDING.flatMap(({ name, annotator }) =>
    annotator.by === 'measuring' ? { kind: name, measurer: annotator.begin() } : [],
  );
  for await (const calls of batches) {
    for (const { measurer } of measurers) for (const call of calls) measurer.add(call);
    yield calls;
  }
  for (const { kind, measurer } of measurers)
    yield measurer.finish().map((own) => ({ ...own, kind, pos: null, not_loaded: EVERY_SOURCE }));
}
