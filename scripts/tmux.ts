import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

const PATIENCE_MS = 30_000;

/** A shell in a real pseudo-terminal, on a tmux server of its own. */
export class Terminal {
  private readonly socket = `varya-${randomUUID()}`;

  async tmux(...args: string[]): Promise<string> {
    return (await execa('tmux', ['-u', '-f', '/dev/null', '-L', this.socket, ...args])).stdout;
  }

  async start(
    shell: string,
    options: { columns: number; rows: number; cwd: string; env: Record<string, string> },
  ): Promise<void> {
    const env = Object.entries({ LANG: 'C.UTF-8', ...options.env }).flatMap((pair) => ['-e', pair.join('=')]);
    await this.tmux(
      'new-session',
      '-d',
      '-x',
      `${options.columns}`,
      '-y',
      `${options.rows}`,
      '-c',
      options.cwd,
      ...env,
      shell,
    );
  }

  /** Keys by tmux's names, such as `Enter`; anything else is typed as it is. */
  async press(...keys: string[]): Promise<void> {
    await this.tmux('send-keys', '--', ...keys);
  }

  screen({ withColours = false } = {}): Promise<string> {
    return this.tmux('capture-pane', '-p', ...(withColours ? ['-e'] : []));
  }

  /** Gives the first screen that fits. */
  async waitFor(wanted: RegExp): Promise<string> {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
      const screen = await this.screen();
      if (wanted.test(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`The terminal does not show ${wanted}:\n${screen}`);
    }
  }

  async close(): Promise<void> {
    await this.tmux('kill-server');
  }
}
