import type { Sample } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { measureKey } from '../../../core/findings/biomarker.js';
import { parseEventName, type EventName } from '../../../core/findings/event-name.js';
import { wordAnswer } from '../../../core/format/variant-answer.js';
import { getVariant } from '../../../core/sdk/lookups.js';
import { canonicalContig, variantKey, type VariantRow } from '../../../core/variants/variant.js';
import type { Connected } from '../../connect.js';
import { sampleOf } from '../../find.js';
import { ONE_SAMPLE, type OneSample } from '../../verb.js';

export const ONE_VARIANT = [...ONE_SAMPLE, '<variant>'];

export interface OneVariant extends OneSample {
  variant: string;
}

/** A name may begin at the event's first base, as Varya prints it, or at the base before, as `pos` does. */
async function eventsNamed(
  { api }: Connected,
  sample: Sample,
  { contig, from, to, alt }: EventName,
): Promise<VariantRow[]> {
  const filter = `pos >= ${from - 1} and pos <= ${from}`;
  const { results } = await api.variants.list({ sample_id: sample.id, filter });
  const fitting = results.filter(
    (row) =>
      canonicalContig(row.chrom ?? '') === contig && row.alt === alt && (to === undefined || row.end === to),
  );
  const printed = fitting.filter(({ pos }) => to !== undefined && pos === from - 1);
  return printed.length > 0 ? printed : fitting;
}

/** By its key, or by any name that the server resolves, such as `BRCA1:c.68_69del`, if that fits one of the sample's. */
export async function variantOf(
  connected: Connected,
  given: OneVariant,
): Promise<{ sample: Sample; row: VariantRow }> {
  const { api, client } = connected;
  const sample = await sampleOf(connected, given);
  const called = async (keys: string[]) =>
    (await Promise.all(keys.map((id) => api.variants.list({ sample_id: sample.id, id })))).flatMap(
      ({ results }) => results,
    );
  let found = await called([measureKey(given.variant) ?? given.variant]);
  const event = parseEventName(given.variant);
  if (found.length === 0 && event) found = await eventsNamed(connected, sample, event);
  else if (found.length === 0) {
    const { results } = await api.annotation.resolve({ query: given.variant, project_id: sample.project_id });
    found = await called([...new Set(results.map(variantKey))]);
  }
  const [first, second] = found;
  if (!first) {
    const { results } = await api.cascade.ask({ id: sample.id, variant: given.variant }, connected);
    const answer = results.map((each) => wordAnswer(each, connected.language).line).join(' ');
    throw new InputError('commands/variants:notCalled', {
      variant: given.variant,
      sample: sample.name,
      answer,
    });
  }
  if (second)
    throw new InputError('cli:find.ambiguous', {
      given: given.variant,
      choices: found.map(({ id }) => id).join(', '),
    });
  return { sample, row: await getVariant(client, { sample_id: sample.id, id: first.id }) };
}
