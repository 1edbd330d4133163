// Work on many items names each before it harms them, and each that it failed on afterwards.
import type { ReactNode } from 'react';
import type { BulkOutcome } from '../../core/contract/common.js';
import { change } from '../app/calls.js';
import { confirm, showDialog } from '../app/dialogs.js';
import { t } from '../app/language.js';
import { toast } from '../app/toast.js';
import { SmallTable } from './Section.js';
import { untickEverywhere, type Ticked } from './selection.js';

export function reasonsTable(items: { name: string; reason: string }[]): ReactNode {
  return (
    <SmallTable
      headings={[t('core:field.name'), t('web:reason')]}
      rows={items.map(({ name, reason }) => [name, reason])}
    />
  );
}

export function tellOutcome(
  { detail, results }: BulkOutcome,
  items: Ticked[],
  success = t('web:done'),
): void {
  if (!detail) return toast.success(success);
  const names = new Map(items.map(({ id, name }) => [id, name]));
  const failures = results
    .filter(({ ok }) => !ok)
    .map((result) => ({ name: names.get(result.id) ?? `#${result.id}`, reason: result.detail ?? '' }));
  if (results.length === 1) toast.error(failures[0]?.reason ?? detail);
  else void showDialog(detail, reasonsTable(failures));
}

/** Some of the items may be on other pages, out of sight. */
export function confirmDeleting(
  items: Ticked[],
  action: string,
  consequence: string,
  { isFinal = false } = {},
): Promise<boolean> {
  const [first, second] = items;
  if (first && !second)
    return confirm(t('web:deleteOne', { name: first.name }), action, consequence, { isFinal });
  const details = (
    <>
      <div>{consequence}</div>
      <div>{items.map(({ name }) => name).join(', ')}</div>
    </>
  );
  return confirm(t('web:deleteMany', { items: items.length }), action, details, { isFinal });
}

/** Takes items off their list. Those that are refused stay ticked. */
export function removeAll(
  kind: string,
  items: Ticked[],
  remove: (request: { ids: number[] }) => Promise<BulkOutcome>,
  success?: string,
): Promise<void> {
  return change(async () => {
    const outcome = await remove({ ids: items.map(({ id }) => id) });
    untickEverywhere(
      kind,
      outcome.results.filter(({ ok }) => ok).map(({ id }) => id),
    );
    tellOutcome(outcome, items, success);
  });
}
