// From a key to the frame that shows its effect, in a pseudo-terminal of 120 by 40 that util-linux's `script` makes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { VARYA } from './laboratory.js';
import { duration, median, millisecondsOf, quantile, spread, type Row, cpuMsSoFar } from './measure.js';
import { withSample } from './queries.js';

const PRESSES = 100;
/** They take the cursor past the rows that have been fetched. */
const BURST_PRESSES = 200;
const BETWEEN_PRESSES_MS = 100;
const PATIENCE_MS = 60_000;

export function terminal(): Promise<Row[]> {
  return withSample('exome', async ({ laboratory: { home } }) => {
    const command = `stty cols 120 rows 40; exec ${VARYA.map((word) => `'${word}'`).join(' ')} tui`;
    const own = { VARYA_HOME: home, VARYA_CONFIG_DIR: join(home, 'settings'), VARYA_LANG: 'en' };
    const program = spawn('script', ['--quiet', '--flush', '--command', command, '/dev/null'], {
      env: { ...process.env, ...own, TERM: 'xterm-256color', CI: 'false' },
    });
    let shown = '';
    program.stdout.setEncoding('utf8').on('data', (text: string) => (shown += text));
    async function press(keys: string, wanted: RegExp): Promise<void> {
      shown = '';
      program.stdin.write(keys);
      const signal = AbortSignal.timeout(PATIENCE_MS);
      while (!wanted.test(stripVTControlCharacters(shown)))
        await once(program.stdout, 'data', { signal }).catch(() => {
          throw new Error(`The terminal does not show ${wanted}:\n${stripVTControlCharacters(shown)}`);
        });
    }
    async function openRow(name: string, wanted: RegExp): Promise<void> {
      for (const [keys, shows] of [
        ['/', /./],
        [name, new RegExp(name)],
        ['\r', new RegExp(`› ${name}`)],
        ['\r', wanted],
      ] as const) {
        await sleep(500);
        await press(keys, shows);
      }
    }
    try {
      await press('', /Queries/);
      await openRow('Queries', /exome/);
      await openRow('exome', / 1\/[\d,]{5}/);
      const times: number[] = [];
      const pid = Number(readFileSync(`/proc/${program.pid}/task/${program.pid}/children`, 'utf8'));
      const cpuBeforeMs = cpuMsSoFar(pid);
      for (let row = 2; row < 2 + PRESSES; row++) {
        await sleep(BETWEEN_PRESSES_MS);
        times.push(await millisecondsOf(() => press('j', new RegExp(` ${row}/[\\d,]{5}`))));
      }
      const cpuMsEach = (cpuMsSoFar(pid) - cpuBeforeMs) / PRESSES;
      // One press more or fewer would leave the cursor on another row, where the last key would show it.
      const last = 1 + PRESSES + BURST_PRESSES;
      const burstMs = await millisecondsOf(() =>
        press('j'.repeat(BURST_PRESSES), new RegExp(` ${last}/[\\d,]{5}`)),
      );
      await sleep(500);
      await press('k', new RegExp(` ${last - 1}/[\\d,]{5}`));
      return [
        {
          work: "A key press to a frame, in the terminal UI's table of the exome",
          ours: `${spread(times)}, p95 ${duration(quantile(times, 0.95))}, ${duration(cpuMsEach)} of CPU. Of ${BURST_PRESSES} keys at once none is lost, in ${duration(burstMs)}`,
          peer: '',
          target: '≤ 35 ms, with no key lost',
          holds: median(times) <= 35,
        },
      ];
    } finally {
      program.kill();
      await once(program, 'exit');
    }
  });
}
