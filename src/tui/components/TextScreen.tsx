import { Box } from 'ink';
import { useState, type ReactNode } from 'react';
import { useBodySize, useEnvironment } from '../environment.js';
import { clamp, movement } from '../keyboard.js';
import type { Line } from '../text.js';
import { Frame, type FrameProps } from './Frame.js';
import { Lines } from './Lines.js';
import { PlainTable, type TableRow } from './PlainTable.js';

interface Props extends Omit<FrameProps, 'children' | 'status'> {
  /** Undefined while they load. */
  lines: Line[] | undefined;
  /** It stands under the lines, and scrolls with them. */
  table?: TableRow[];
  /** They stay at the top while the rest scrolls. */
  fixed?: Line[];
  /** Begin at the end, and stay there as lines are added. */
  follows?: boolean;
}

/** Lines that scroll. */
export function TextScreen({ lines, table, fixed = [], follows, bindings, ...frame }: Props): ReactNode {
  const { t } = useEnvironment();
  const height = Math.max(useBodySize().height - fixed.length, 1);
  const [wanted, setTop] = useState(follows ? Infinity : 0);
  const lineCount = lines?.length ?? 0;
  const count = lineCount + (table ? table.length + 1 : 0);
  const lastTop = Math.max(count - height, 0);
  const top = Math.min(wanted, lastTop);
  const move = (by: number) =>
    setTop(follows && top + by >= lastTop ? Infinity : clamp(top + by, 0, lastTop));
  const body = lines?.slice(top, top + height) ?? [frame.error ? [] : [t('tui:loading')]];
  return (
    <Frame
      {...frame}
      status={count > height ? `${top + 1}–${top + height}/${count}` : ''}
      bindings={[...bindings, ...movement(move, height)]}
    >
      <Lines lines={[...fixed, ...body].slice(0, fixed.length + height)} />
      {table && body.length < height && (
        <Box height={height - body.length} flexDirection="column" overflowY="hidden">
          <Box marginTop={Math.min(lineCount - top, 0)} flexShrink={0}>
            <PlainTable rows={table} />
          </Box>
        </Box>
      )}
    </Frame>
  );
}
