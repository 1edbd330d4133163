import { formatDate, formatDateTime } from '../../core/format/values.js';
import { t } from '../app/language.js';
import type { Column } from './DataTable.js';

/** When a row was made. `field` is what the server sorts by, where that is not `created` itself. */
export function createdColumn({ field = 'created', hasTime = false } = {}): Omit<
  Column<never>,
  'show' | 'to'
> & { show(row: { created: string }): string } {
  return {
    field,
    label: t('core:field.created'),
    width: hasTime ? 150 : 110,
    sorts: true,
    show: ({ created }) => (hasTime ? formatDateTime : formatDate)(created),
  };
}
