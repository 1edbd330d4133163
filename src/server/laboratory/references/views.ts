import { sourceVersions, type Reference } from '../../../core/analysis/reference.js';
import type { references } from '../../../core/contract/references.js';
import type { OutputOf } from '../../../core/sdk/client.js';

export function referenceView(reference: Reference): OutputOf<typeof references.list>['results'][number] {
  return { name: reference.name, assembly: reference.assembly, sources: sourceVersions(reference) };
}
