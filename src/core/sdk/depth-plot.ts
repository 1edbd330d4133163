import type { Sample } from '../contract/samples.js';
import { depthPoints, depthWindow, hasDepthPlot, type DepthPoint } from '../format/depth-plot.js';
import type { VariantRow } from '../variants/variant.js';
import { VaryaClient } from './client.js';
import { allPages } from './lookups.js';

export interface DepthPlot {
  points: DepthPoint[];
  /** The ratios of those who were read by the same panel, in the order of `points`. */
  parents: { role: 'father' | 'mother'; ratios: (number | null)[] }[];
}

/** Null where the finding is no loss or gain, or its sample's copy number was not called there. */
export async function fetchDepthPlot(
  { api }: Pick<VaryaClient, 'api'>,
  sample: Sample,
  row: VariantRow,
  signal?: AbortSignal,
): Promise<DepthPlot | null> {
  if (!hasDepthPlot(row) || sample.result?.copy_number?.verdict !== 'called') return null;
  const targetsOf = (id: number) =>
    allPages((page) => api.coverage.copies({ ...page, ...depthWindow(row), id }, { signal }));
  const points = depthPoints(row, await targetsOf(sample.id));
  if (points.length === 0) return null;
  const ids = [sample.father_id, sample.mother_id].flatMap((id) => id ?? []);
  const relatives = ids.length > 0 ? (await api.samples.list({ ids }, { signal })).results : [];
  const parents: DepthPlot['parents'] = [];
  for (const { id, result } of relatives) {
    if (result?.copy_number?.verdict !== 'called') continue;
    const ratios = new Map((await targetsOf(id)).map(({ start, end, ratio }) => [`${start}-${end}`, ratio]));
    parents.push({
      role: id === sample.father_id ? 'father' : 'mother',
      ratios: points.map(({ start, end }) => ratios.get(`${start}-${end}`) ?? null),
    });
  }
  return { points, parents };
}
