import type { ReactNode } from 'react';
import type { ClusterTable } from '../../../core/contract/cohort.js';

const HEIGHT = 56;

/** The dendrogram over the samples' columns, each `step` pixels wide. */
export function Tree({
  tree,
  leaves,
  step,
  label,
}: {
  tree: ClusterTable['tree'];
  leaves: number;
  step: number;
  label: string;
}): ReactNode {
  const farthest = Math.max(...tree.map(({ distance }) => distance), 1e-9);
  const top = (from: number, to: number): { x: number; y: number } => {
    const join = tree.find((each) => each.from === from && each.to === to);
    if (!join) return { x: (from + 0.5) * step, y: HEIGHT };
    return {
      x: (top(from, join.split).x + top(join.split, to).x) / 2,
      y: HEIGHT - 4 - (join.distance / farthest) * (HEIGHT - 6),
    };
  };
  const brackets = tree.map(({ from, split, to }) => {
    const left = top(from, split);
    const right = top(split, to);
    return `M${left.x} ${left.y}V${top(from, to).y}H${right.x}V${right.y}`;
  });
  return (
    <svg role="img" aria-label={label} width={leaves * step} height={HEIGHT} style={{ display: 'block' }}>
      <path d={brackets.join('')} fill="none" stroke="currentColor" />
    </svg>
  );
}
