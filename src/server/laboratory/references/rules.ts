import { isAbsolute } from 'node:path';
import { DEMO_REFERENCE, isDemoReference, type Reference } from '../../../core/analysis/reference.js';
import type { ReferenceChoice } from '../../../core/contract/references.js';
import { listReferences, resolveReference } from '../../../pipeline/references/registry.js';
import { fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

/**
 * Resolves what a request asks for, and returns it as it is to be kept: with the default made explicit, so that
 * registering another reference later changes nothing. Only the home's owner may name the server's files.
 */
export async function acceptReference(
  { caller, config }: Pick<Context, 'caller' | 'config'>,
  choice: ReferenceChoice,
): Promise<{ choice: ReferenceChoice; reference: Reference }> {
  const names = (await listReferences(config.home)).map(({ name }) => name);
  const isNamed = choice.reference === undefined || names.includes(choice.reference);
  const paths = [isNamed ? undefined : choice.reference, choice.genes, choice.clinvar].flatMap(
    (path) => path ?? [],
  );
  if (paths.length > 0 && !(caller.isHomeOwner && paths.every((path) => isAbsolute(path)))) {
    throw fieldError('reference', 'server:reference.registeredOnly', {
      given: paths.join(', '),
      names: names.join(', ') || '—',
    });
  }
  // Someone who tries the dashboard on the demo has no other genome to mean.
  const isDemoOnly = !caller.isHomeOwner && names.includes(DEMO_REFERENCE) && names.every(isDemoReference);
  const reference = await resolveReference(
    config.home,
    isDemoOnly ? { reference: choice.reference ?? DEMO_REFERENCE } : choice,
  );
  return { choice: { ...choice, reference: choice.reference ?? reference.name }, reference };
}
