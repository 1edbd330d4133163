import { Text } from 'ink';
import type { ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';
import type { Line } from '../text.js';

/** One row of the terminal for each line. No control character gets through. */
export function Lines({ lines }: { lines: Line[] }): ReactNode {
  return lines.map((spans, row) => (
    <Text key={row} wrap="truncate">
      {spans.length === 0 && ' '}
      {spans.map((span, at) => {
        const { text, ...style } = typeof span === 'string' ? { text: span } : span;
        return (
          <Text key={at} {...style}>
            {plainText(text)}
          </Text>
        );
      })}
    </Text>
  ));
}
