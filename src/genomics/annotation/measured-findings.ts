// Findings that have no place on the genome. Their kinds work them out from a sample's calls.
import { SOURCE_KINDS } from '../../core/analysis/reference.js';
import { KINDS_OF_FINDING } from '../../core/findings/registry.js';
import type { AnnotatedCall, VariantRow } from '../../core/variants/variant.js';

/** No source says anything of them, so no filter on a source may drop one as absent or harmless. */
const EVERY_SOURCE = [...SOURCE_KINDS, 'custom'].join('&');

export type MeasuredFinding = Pick<VariantRow, 'kind' | 'not_loaded'> & { pos: null };

/** Passes the calls on, and adds the measured findings after them. `given` are those measured elsewhere, by kind. */
export async function* withMeasuredFindings(
  batches: AsyncIterable<AnnotatedCall[]>,
  given: Record<string, object[]> = {},
): AsyncIterable<(AnnotatedCall | MeasuredFinding)[]> {
  const measurers = KINDS_OF_FINDING.flatMap(({ name, annotator }) =>
    annotator.by === 'measuring' && annotator.begin ? { kind: name, measurer: annotator.begin() } : [],
  );
  for await (const calls of batches) {
    for (const { measurer } of measurers) for (const call of calls) measurer.add(call);
    yield calls;
  }
  const finished = measurers.map(({ kind, measurer }) => [kind, measurer.finish()] as const);
  for (const [kind, findings] of [...finished, ...Object.entries(given)])
    yield findings.map((own) => ({ ...own, kind, pos: null, not_loaded: EVERY_SOURCE }));
}
