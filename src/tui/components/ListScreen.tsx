import { Text } from 'ink';
import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../core/format/values.js';
import type { Question } from '../dialogs.js';
import { useBodySize, useEnvironment } from '../environment.js';
import { clamp, movement, type Binding } from '../keyboard.js';
import { useRows, type FetchPage } from '../use-load.js';
import { Frame } from './Frame.js';
import { Grid, type GridColumn } from './Grid.js';

export interface Query {
  text: string;
  set(text: string): void;
  /** What `/` asks. */
  question: Question;
}

/** A plain search on `/`. */
export function useSearch(): Query {
  const [text, set] = useState('');
  return { text, set, question: { prompt: useEnvironment().t('tui:search') } };
}

interface Props<Row> {
  columns: GridColumn<Row>[];
  query: Query;
  /** Whatever else than the query makes it another list, such as its order. */
  source?: string;
  subtitle?: string;
  fetchPage: FetchPage<Row>;
  refreshMs?(rows: Row[]): number | undefined;
  empty: string;
  /** A line under the table. The list's own warnings come before it. */
  footnote?(row: Row | undefined): string | undefined;
  bindings(row: Row | undefined): Binding[];
}

/** A list of any length with a cursor, and a query on `/`. */
export function ListScreen<Row>({
  columns,
  query,
  fetchPage,
  refreshMs,
  empty,
  ...props
}: Props<Row>): ReactNode {
  const { t, language, ask, back } = useEnvironment();
  const { width, height: bodyHeight } = useBodySize();
  const height = bodyHeight - 1;
  const source = `${query.text}\n${props.source}`;
  const [position, setPosition] = useState({ source, cursor: 0, top: 0 });
  const [firstColumn, setFirstColumn] = useState(0);
  const { cursor: wanted, top: lastTop } = position.source === source ? position : { cursor: 0, top: 0 };
  const topFor = (index: number) => clamp(lastTop, index - height + 1, index);
  const rows = useRows(fetchPage, {
    source,
    refreshMs,
    first: Math.max(wanted - height, 0),
    last: wanted + height,
  });
  const { count = 0 } = rows;
  // A change can take rows out of a filtered list.
  const cursor = clamp(wanted, 0, count - 1);
  const top = topFor(cursor);

  const move = (by: number) => {
    const next = clamp(cursor + by, 0, count - 1);
    setPosition({ source, cursor: next, top: topFor(next) });
  };
  const pan = (by: number) => () => setFirstColumn(clamp(firstColumn + by, 0, columns.length - 2));
  const askQuery = () =>
    void ask({ ...query.question, initial: query.text }).then(
      (text) => text !== undefined && query.set(text),
    );
  const row = rows.at(cursor);
  const visible = Array.from({ length: clamp(count - top, 0, height) }, (_, index) => rows.at(top + index));
  const nothing =
    rows.count === undefined ? !rows.error && t('tui:loading') : query.text ? t('tui:nothingFound') : empty;
  return (
    <Frame
      subtitle={props.subtitle ?? query.text}
      status={count > 0 ? `${formatNumber(cursor + 1, language)}/${formatNumber(count, language)}` : ''}
      footnote={rows.warnings.join(' ') || props.footnote?.(row)}
      error={rows.error}
      bindings={[
        { keys: ['/'], label: 'tui:keys.query', isHinted: true, run: askQuery },
        ...props.bindings(row),
        ...movement(move, height),
        { keys: ['→', 'l'], label: 'tui:keys.right', run: pan(1) },
        { keys: ['←', 'h'], label: 'tui:keys.left', run: pan(-1) },
        {
          keys: ['Esc'],
          label: 'tui:keys.back',
          isHinted: true,
          run: () => (query.text ? query.set('') : back()),
        },
      ]}
    >
      {visible.length > 0 ? (
        <Grid
          columns={columns.filter(
            (_, index) => index === 0 || index > Math.min(firstColumn, columns.length - 2),
          )}
          rows={visible}
          selected={cursor - top}
          width={width}
        />
      ) : (
        <Text>{nothing}</Text>
      )}
    </Frame>
  );
}
