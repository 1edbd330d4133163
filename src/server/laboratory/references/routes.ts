import { sourceVersions } from '../../../core/analysis/reference.js';
import type { references } from '../../../core/contract/references.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import type { Handlers } from '../../platform/requests/handler.js';

export const referenceRoutes: Handlers<typeof references> = {
  async list({ config }) {
    const results = (await listReferences(config.home)).map((reference) => ({
      name: reference.name,
      assembly: reference.assembly,
      sources: sourceVersions(reference),
    }));
    return { count: results.length, results };
  },
};
