// How long `varya --help` takes beside a Node that does nothing. They take turns, so that both meet the same load.
import { spawnSync } from 'node:child_process';

const RUNS = 41;
const COMMANDS: Record<string, string[]> = {
  'node -e ""': ['-e', ''],
  'varya --help': ['bin/varya.js', '--help'],
  'varya samples list --help': ['bin/varya.js', 'samples', 'list', '--help'],
};

function millisecondsOf(args: string[]): number {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { stdio: 'ignore' });
  if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}`);
  return performance.now() - start;
}

const rounds = Array.from({ length: RUNS }, () => Object.values(COMMANDS).map(millisecondsOf));
const medians = Object.keys(COMMANDS).map(
  (_, at) => rounds.map((round) => round[at]!).sort((a, b) => a - b)[RUNS >> 1]!,
);
console.log(`| Command | Median of ${RUNS}, ms | Times bare Node |\n| --- | --- | --- |`);
for (const [at, name] of Object.keys(COMMANDS).entries())
  console.log(`| \`${name}\` | ${medians[at]!.toFixed(0)} | ${(medians[at]! / medians[0]!).toFixed(2)} |`);
