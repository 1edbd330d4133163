import type { Sample } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { getVariant } from '../../../core/sdk/lookups.js';
import { variantKey, type VariantRow } from '../../../core/variants/variant.js';
import type { Connected } from '../../connect.js';
import { sampleOf } from '../../find.js';
import { ONE_SAMPLE, type OneSample } from '../../verb.js';

export const ONE_VARIANT = [...ONE_SAMPLE, '<variant>'];

export interface OneVariant extends OneSample {
  variant: string;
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
  let found = await called([given.variant]);
  if (found.length === 0) {
    const { results } = await api.annotation.resolve({ query: given.variant, project_id: sample.project_id });
    found = await called([...new Set(results.map(variantKey))]);
  }
  const [first, second] = found;
  if (!first)
    throw new InputError('commands/variants:notCalled', { variant: given.variant, sample: sample.name });
  if (second)
    throw new InputError('cli:find.ambiguous', {
      given: given.variant,
      choices: found.map(({ id }) => id).join(', '),
    });
  return { sample, row: await getVariant(client, { sample_id: sample.id, id: first.id }) };
}
