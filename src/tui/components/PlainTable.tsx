import { Text } from 'ink';
import inkTable from 'ink-table';
import type { ComponentType, PropsWithChildren, ReactNode } from 'react';

/** Cells by their headings. */
export type TableRow = Record<string, string>;

type Part = ComponentType<PropsWithChildren>;

/** ink-table is CommonJS, so its default export may arrive wrapped once more. */
const Table = ((inkTable as { default?: unknown }).default ?? inkTable) as ComponentType<{
  data: TableRow[];
  header: Part;
  skeleton: Part;
}>;

const Heading: Part = ({ children }) => <Text bold>{children}</Text>;
const NoRules: Part = () => null;

/** A line of headings and a line for each row. Only for Varya's own words and numbers: a character counts as one cell. */
export function PlainTable({ rows }: { rows: TableRow[] }): ReactNode {
  return <Table data={rows} header={Heading} skeleton={NoRules} />;
}
