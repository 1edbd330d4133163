import { Box, Text, useInput } from 'ink';
import { useState, type ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';
import { formatNumber } from '../../core/format/values.js';
import { describeError } from '../../core/sdk/errors.js';
import { useEnvironment, useTerminalSize } from '../environment.js';
import { keyNames, type Binding } from '../keys.js';
import { useRows, type FetchPage } from '../use-rows.js';
import { Grid, type GridColumn } from './Grid.js';
import { LineInput } from './LineInput.js';

/** The title, the table's heading, two lines of notice and the hints, and one kept free so that the terminal never scrolls. */
const FRAME_ROWS = 6;

export interface RowActions<Row> {
  row: Row | undefined;
  /** Runs a change, then loads the rows again or shows why it failed. */
  change(work: Promise<unknown>): void;
}

interface Props<Row> {
  isActive: boolean;
  columns: GridColumn<Row>[];
  /** What `/` asks for. Its text is handed to `fetchPage`. */
  queryLabel: string;
  fetchPage(query: string, ...page: Parameters<FetchPage<Row>>): ReturnType<FetchPage<Row>>;
  refreshMs?: number;
  empty: string;
  /** A line under the table, for the selected row or the whole list. */
  notice?(row: Row | undefined): string | undefined;
  bindings(actions: RowActions<Row>): Binding[];
}

function Help({ bindings }: { bindings: Binding[] }): ReactNode {
  const { t } = useEnvironment();
  return bindings.map(({ keys, label }) => (
    <Text key={label} wrap="truncate">
      {'  '}
      <Text bold>{keys.join(' ').padEnd(12)}</Text>
      {t(label)}
    </Text>
  ));
}

/** A list of any length with a cursor, a query on `/` and help on `?`. */
export function ListScreen<Row>({
  isActive,
  columns,
  queryLabel,
  fetchPage,
  refreshMs,
  empty,
  notice,
  bindings: ownBindings,
}: Props<Row>): ReactNode {
  const { t, language, breadcrumbs, back, quit, toggleLanguage } = useEnvironment();
  const size = useTerminalSize();
  const height = Math.max(size.rows - FRAME_ROWS, 1);
  const [mode, setMode] = useState<'list' | 'query' | 'help'>('list');
  const [query, setQuery] = useState('');
  const [{ cursor, top: lastTop }, setPosition] = useState({ cursor: 0, top: 0 });
  const [firstColumn, setFirstColumn] = useState(0);
  const [changeError, setChangeError] = useState<unknown>();
  const keepInView = (index: number, from: number) => Math.min(Math.max(from, index - height + 1), index);
  const top = keepInView(cursor, lastTop);
  const rows = useRows<Row>((...page) => fetchPage(query, ...page), {
    source: `${language} ${query}`,
    first: top,
    last: top + height,
    isActive,
    refreshMs,
  });
  const { count = 0 } = rows;

  const move = (by: number) => () =>
    setPosition((from) => {
      const next = Math.max(Math.min(from.cursor + by, count - 1), 0);
      return { cursor: next, top: keepInView(next, from.top) };
    });
  const pan = (by: number) => () =>
    setFirstColumn((from) => Math.max(Math.min(from + by, columns.length - 2), 0));
  const apply = (text: string) => {
    setQuery(text);
    setPosition({ cursor: 0, top: 0 });
    setMode('list');
  };
  const bindings: Binding[] = [
    ...ownBindings({ row: rows.at(cursor), change: (work) => void work.then(rows.reload, setChangeError) }),
    { keys: ['/'], label: 'tui:keys.query', isHinted: true, run: () => setMode('query') },
    { keys: ['Esc'], label: 'tui:keys.back', isHinted: true, run: () => (query ? apply('') : back()) },
    { keys: ['↓', 'j'], label: 'tui:keys.down', run: move(1) },
    { keys: ['↑', 'k'], label: 'tui:keys.up', run: move(-1) },
    { keys: ['PgDn', 'f'], label: 'tui:keys.pageDown', run: move(height) },
    { keys: ['PgUp', 'b'], label: 'tui:keys.pageUp', run: move(-height) },
    { keys: ['Home', 'g'], label: 'tui:keys.first', run: move(-Infinity) },
    { keys: ['End', 'G'], label: 'tui:keys.last', run: move(Infinity) },
    { keys: ['→', 'l'], label: 'tui:keys.right', run: pan(1) },
    { keys: ['←', 'h'], label: 'tui:keys.left', run: pan(-1) },
    { keys: ['r'], label: 'tui:keys.reload', run: rows.reload },
    { keys: ['L'], label: 'tui:keys.language', run: toggleLanguage },
    { keys: ['?'], label: 'tui:keys.help', isHinted: true, run: () => setMode('help') },
    { keys: ['q'], label: 'tui:keys.quit', isHinted: true, run: quit },
  ];
  useInput(
    (input, key) => {
      setChangeError(undefined);
      if (mode === 'help') return setMode('list');
      for (const name of keyNames(input, key)) bindings.find(({ keys }) => keys.includes(name))?.run();
    },
    { isActive: isActive && mode !== 'query' },
  );
  if (!isActive) return null;

  const error = changeError ?? rows.error;
  const visible = Array.from({ length: Math.max(Math.min(height, count - top), 0) }, (_, index) =>
    rows.at(top + index),
  );
  const nothing =
    rows.count === undefined ? !error && t('tui:loading') : query ? t('tui:nothingFound') : empty;
  return (
    <Box flexDirection="column" width={size.columns}>
      <Box justifyContent="space-between" gap={2}>
        <Text bold color="cyan" wrap="truncate-start">
          {plainText(breadcrumbs.join(' › ') + (query && `  [${query}]`))}
        </Text>
        <Box flexShrink={0}>
          <Text>{count > 0 && `${formatNumber(cursor + 1, language)}/${formatNumber(count, language)}`}</Text>
        </Box>
      </Box>
      <Box flexDirection="column" height={height + 1} overflow="hidden">
        {mode === 'help' ? (
          <Help bindings={bindings} />
        ) : visible.length > 0 ? (
          <Grid
            columns={columns.filter((_, index) => index === 0 || index > firstColumn)}
            rows={visible}
            selected={cursor - top}
            width={size.columns}
          />
        ) : (
          <Text>{nothing}</Text>
        )}
      </Box>
      <Box height={2} overflow="hidden">
        <Text color={error ? 'red' : 'yellow'}>
          {plainText((error ? describeError(error, language) : notice?.(rows.at(cursor))) ?? '')}
        </Text>
      </Box>
      {mode === 'query' ? (
        <LineInput
          prompt={`${queryLabel}:`}
          initial={query}
          onSubmit={apply}
          onCancel={() => setMode('list')}
        />
      ) : (
        <Text dimColor wrap="truncate">
          {bindings
            .flatMap(({ keys, label, isHinted }) => (isHinted ? `${keys[0]} ${t(label)}` : []))
            .join('  ')}
        </Text>
      )}
    </Box>
  );
}
