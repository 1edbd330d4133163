import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export type Work = () => unknown;

/** One line of the published table. */
export interface Row {
  work: string;
  ours: string;
  peer: string;
  target: string;
  holds: boolean;
}

export function quantile(values: number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.ceil(share * values.length) - 1)] ?? NaN
  );
}
export const median = (values: number[]): number => quantile(values, 0.5);

export async function millisecondsOf(work: Work): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** Runs the works in turn, several times over, so that a change in the machine's load falls on all alike. */
export async function interleave<Name extends string>(
  works: Record<Name, Work>,
  runs: number,
): Promise<Record<Name, number[]>> {
  const entries = (Object.entries(works) as [Name, Work][]).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let run = 0; run < runs; run++)
    for (const { work, times } of entries) times.push(await millisecondsOf(work));
  return Object.fromEntries(entries.map(({ name, times }) => [name, times])) as Record<Name, number[]>;
}

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** The median, with the least and the most. */
export const spread = (times: number[]): string =>
  `${duration(median(times))} (${duration(Math.min(...times))} to ${duration(Math.max(...times))})`;

/** Runs a program to its end, and returns what it printed. */
export function run(program: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
  return stdout;
}

/** The most that a process held while the work ran, in megabytes. */
export async function peakMegabytes(pid: number, work: Work): Promise<number> {
  let peak = 0;
  const look = () =>
    (peak = Math.max(
      peak,
      Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024,
    ));
  const timer = setInterval(look, 50);
  try {
    await work();
  } finally {
    clearInterval(timer);
  }
  return Math.round(look());
}
