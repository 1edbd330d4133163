import { readFileSync } from 'node:fs';

export type Works = Record<string, () => Promise<unknown>>;

/** Of this process and of the children that it has waited for. Linux counts the children's in hundredths. */
function cpuSeconds(): number {
  const [userTicks, systemTicks] = readFileSync('/proc/self/stat', 'utf8')
    .split(') ')[1]!
    .split(' ')
    .slice(13, 15)
    .map(Number);
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6 + (userTicks! + systemTicks!) / 100;
}

/** Runs the works in turn, several times over, and prints a table. */
export async function printCpuTimes(title: string, works: Works, runs: number): Promise<void> {
  const seconds = new Map(Object.keys(works).map((name): [string, number[]] => [name, []]));
  for (let run = 0; run < runs; run++)
    for (const [name, work] of Object.entries(works)) {
      const before = cpuSeconds();
      await work();
      seconds.get(name)!.push(cpuSeconds() - before);
    }
  console.log(`\n| ${title} | CPU seconds: median (range) of ${runs} |\n| --- | --- |`);
  for (const [name, times] of seconds) {
    const sorted = times.sort((a, b) => a - b).map((each) => each.toFixed(2));
    console.log(`| ${name} | ${sorted[runs >> 1]} (${sorted[0]} to ${sorted.at(-1)}) |`);
  }
}
