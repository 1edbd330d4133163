import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { createClient } from '../../src/core/node/index.js';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { readServerRecord } from '../../src/core/node/server-record.js';
import type { VaryaClient } from '../../src/core/sdk/client.js';

/** `varya serve` as a process of its own, which can be killed as a crash would. */
export class ServerProcess {
  url = '';
  /** Its stderr, over all its runs. */
  log = '';
  private child: ChildProcess | undefined;

  constructor(
    readonly home: string,
    readonly env: Record<string, string>,
    private readonly args: string[] = ['--port', '0'],
  ) {}

  async start(): Promise<this> {
    const child = spawn(
      process.execPath,
      [join(PACKAGE_ROOT, 'bin/varya.js'), 'serve', '--json', ...this.args],
      {
        env: { ...process.env, VARYA_HOME: this.home, VARYA_LANG: 'en', ...this.env },
        stdio: ['ignore', 'pipe', 'pipe'],
      },
    );
    this.child = child;
    child.stderr.setEncoding('utf8').on('data', (text: string) => (this.log += text));
    this.url = await new Promise((resolve, reject) => {
      createInterface(child.stdout).once('line', (line) =>
        resolve((JSON.parse(line) as { url: string }).url),
      );
      child.once('close', () => reject(new Error(`The server did not start: ${this.log.slice(-2000)}`)));
    });
    return this;
  }

  get isRunning(): boolean {
    return this.child?.exitCode === null && this.child.signalCode === null;
  }

  /** The home's owner. Its token lasts only for this run. */
  async owner(): Promise<VaryaClient> {
    const record = await readServerRecord(this.home);
    return createClient({ server: record?.url ?? '', token: record?.token, language: 'en' });
  }

  /** The process ids of the jobs that it runs. */
  async workers(): Promise<number[]> {
    const { stdout } = await execa('pgrep', ['-P', String(this.child?.pid), '-f', 'worker\\.js'], {
      reject: false,
    });
    return stdout.split('\n').filter(Boolean).map(Number);
  }

  /** Resolves with its exit code. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    const { child } = this;
    if (child && this.isRunning) await Promise.all([once(child, 'exit'), child.kill(signal)]);
    return child?.exitCode ?? null;
  }
}
