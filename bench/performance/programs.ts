// What each program of a command held at its peak, by looking at /proc while it runs.
import { readdirSync, readFileSync } from 'node:fs';
import { usageOf, type Usage } from './measure.js';

export interface UsageByProgram extends Usage {
  /** The largest process of each name, in megabytes. */
  peaks: Map<string, number>;
  /** The most that all of them held at one time. */
  totalMegabytes: number;
}

interface Process {
  pid: string;
  parent: string;
  name: string;
  megabytes: number;
}

function readProcess(pid: string): Process[] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    const field = (name: string) => new RegExp(`^${name}:\\s+(\\S+)`, 'm').exec(status)?.[1] ?? '0';
    return [{ pid, parent: field('PPid'), name: field('Name'), megabytes: Number(field('VmRSS')) / 1024 }];
  } catch {
    // It has just ended.
    return [];
  }
}

function descendants(): Process[] {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcess);
  const under = (pid: string): Process[] =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...under(child.pid)]);
  return under(String(process.pid));
}

export async function usageByProgram(
  command: string[],
  env: Record<string, string> = {},
): Promise<UsageByProgram> {
  const peaks = new Map<string, number>();
  let totalMegabytes = 0;
  const timer = setInterval(() => {
    const running = descendants();
    for (const { name, megabytes } of running)
      peaks.set(name, Math.round(Math.max(peaks.get(name) ?? 0, megabytes)));
    const total = running.reduce((sum, { megabytes }) => sum + megabytes, 0);
    totalMegabytes = Math.round(Math.max(totalMegabytes, total));
  }, 1000);
  const usage = await usageOf(command, env).finally(() => clearInterval(timer));
  return { ...usage, peaks, totalMegabytes };
}

export const largestPrograms = ({ peaks }: UsageByProgram): string =>
  [...peaks]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 4)
    .map(([name, megabytes]) => `${name} ${megabytes} MB`)
    .join(', ');
