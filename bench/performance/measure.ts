import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { execa } from 'execa';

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
export async function inTurn<Name extends string, Result>(
  works: Record<Name, () => Promise<Result>>,
  runs: number,
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(works) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let run = 0; run < runs; run++) for (const name of names) results[name].push(await works[name]());
  return results;
}

/** As `inTurn`, for the works' wall times. */
export function interleave<Name extends string>(
  works: Record<Name, Work>,
  runs: number,
): Promise<Record<Name, number[]>> {
  const timed = Object.entries<Work>(works).map(([name, work]) => [name, () => millisecondsOf(work)]);
  return inTurn(Object.fromEntries(timed) as Record<Name, () => Promise<number>>, runs);
}

export interface Usage {
  wallMs: number;
  /** Of the program and all that it started. A command waits for a server that it started, so that counts too. */
  cpuMs: number;
  /** Of the largest of those processes. */
  megabytes: number;
}

/** By GNU time. */
export async function usageOf(command: string[], env: Record<string, string> = {}): Promise<Usage> {
  const { stderr } = await execa('time', ['-f', '\n%e %U %S %M', ...command], { env, stdout: 'ignore' });
  const [wall = NaN, user = NaN, system = NaN, kilobytes = NaN] = stderr
    .split('\n')
    .at(-1)!
    .split(' ')
    .map(Number);
  return { wallMs: 1000 * wall, cpuMs: 1000 * (user + system), megabytes: Math.round(kilobytes / 1024) };
}

/** Of a running process, and of its children that have ended. proc(5) counts in hundredths of a second. */
export function cpuMsSoFar(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** The median, with the least and the most. */
export const spread = (times: number[]): string =>
  times.length === 1
    ? duration(times[0]!)
    : `${duration(median(times))} (${duration(Math.min(...times))} to ${duration(Math.max(...times))})`;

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

/** `large` had ten times the input of `small`. */
export function tenfoldRow(work: string, small: Usage, large: Usage): Row {
  const [time, memory] = [large.cpuMs / small.cpuMs, large.megabytes / small.megabytes];
  const cost = ({ cpuMs, megabytes }: Usage) => `${duration(cpuMs)} of CPU, ${megabytes} MB`;
  return {
    work,
    ours: `${cost(large)}: ${time.toFixed(1)}× and ${memory.toFixed(1)}×`,
    peer: `A tenth of it: ${cost(small)}`,
    target: 'Time ≤ 10×; memory bounded, here ≤ 2 GB',
    holds: time <= 10 && large.megabytes <= 2048,
  };
}
