import { useTheme } from '@mui/material';
import type { ReactNode } from 'react';
import type { QcCheck } from '../../../core/analysis/qc.js';

interface Props {
  value: number;
  check: QcCheck | undefined;
  others: { name: string; value: number }[];
  label: string;
}

/** One metric on a line: this sample, the project's others, and the side of the threshold that fails. */
export function MetricStrip({ value, check, others, label }: Props): ReactNode {
  const { palette } = useTheme().vars!;
  const limit = check?.limit ?? undefined;
  const most = 1.05 * Math.max(value, limit ?? 0, ...others.map((other) => other.value)) || 1;
  const percent = (figure: number) => 2 + (96 * figure) / most;
  const colour =
    check && check.verdict !== 'pass'
      ? palette[check.verdict === 'fail' ? 'error' : 'warning'].main
      : palette.primary.main;
  const [from, to] = check?.bound === 'min' ? [0, percent(limit ?? 0)] : [percent(limit ?? 0), 100];
  return (
    <svg role="img" aria-label={label} width="100%" height={20} style={{ display: 'block', minWidth: 160 }}>
      {limit !== undefined && (
        <rect
          x={`${from}%`}
          width={`${to - from}%`}
          y={2}
          height={16}
          fill={palette.error.main}
          opacity={0.12}
        />
      )}
      <line x1="0" x2="100%" y1={10} y2={10} stroke={palette.divider} />
      {limit !== undefined && (
        <line
          x1={`${percent(limit)}%`}
          x2={`${percent(limit)}%`}
          y1={2}
          y2={18}
          stroke={palette.error.main}
        />
      )}
      {others.map((other, at) => (
        <circle key={at} cx={`${percent(other.value)}%`} cy={10} r={3.5} fill={palette.text.disabled}>
          <title>{`${other.name}: ${other.value}`}</title>
        </circle>
      ))}
      <circle cx={`${percent(value)}%`} cy={10} r={5.5} fill={colour} stroke={palette.background.paper} />
    </svg>
  );
}
