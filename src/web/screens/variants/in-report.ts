// A variant's tick shows at once, however slow the line, and the server gets the ticks in the order they were made.
import type { Sample } from '../../../core/contract/samples.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { Store, useStore } from '../../app/store.js';

/** The newest wish for each variant, until the screen has the server's answer to it. */
const unsaved = new Store<Record<string, { isIncluded: boolean } | undefined>>({});
let saving: Promise<unknown> = Promise.resolve();

const keyOf = (sampleId: number, row: VariantRow) => `${sampleId} ${row.id}`;

export async function toggleInReport({ id }: Pick<Sample, 'id'>, row: VariantRow): Promise<void> {
  const key = keyOf(id, row);
  const wish = { isIncluded: !(unsaved.get()[key]?.isIncluded ?? row.in_report) };
  unsaved.set({ ...unsaved.get(), [key]: wish });
  const saved = saving.then(() =>
    api.variants.decide({ id, variant_id: row.id, in_report: wish.isIncluded }),
  );
  saving = saved.catch(() => undefined);
  await change(() => saved);
  if (unsaved.get()[key] === wish) unsaved.set({ ...unsaved.get(), [key]: undefined });
}

/** Undefined unless a tick is on its way. */
export function useUnsavedTick(sampleId: number, row: VariantRow): boolean | undefined {
  return useStore(unsaved)[keyOf(sampleId, row)]?.isIncluded;
}

/** The draft must not be read for signing before these have arrived. */
export const ticksSaved = (): Promise<unknown> => saving;

// Another screen lets them go on, but a reload or closing the tab would drop them.
window.addEventListener('beforeunload', (event) => {
  if (Object.values(unsaved.get()).some(Boolean)) event.preventDefault();
});
