import type { ReactNode } from 'react';
import { ActionButton, type Action } from '../../components/ActionMenu.js';
import { DataTable, type TableProps } from '../../components/DataTable.js';
import { SearchField } from '../../components/list-filters.js';
import { SectionHeader } from '../../components/PageHeader.js';

/** The layout of an administration screen: its filters, a search, the button that adds, and the table. */
export function AdminList<Row extends object>({
  add,
  children,
  ...table
}: TableProps<Row> & { add: Action; children?: ReactNode }): ReactNode {
  return (
    <>
      <SectionHeader>
        {children}
        {table.list && !table.isWhole && <SearchField list={table.list} />}
        <ActionButton variant="contained" run={() => add.run()}>
          {add.label}
        </ActionButton>
      </SectionHeader>
      <DataTable {...table} />
    </>
  );
}
