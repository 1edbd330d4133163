import { render } from 'ink';
import { App } from './App.js';
import type { Host } from './environment.js';
import { ENTER_OWN_SCREEN, LEAVE_OWN_SCREEN } from './own-screen.js';
import { UploadQueue } from './upload-queue.js';

/** The command has the others. */
const ENDING_SIGNALS = ['SIGHUP', 'SIGQUIT'] as const;

/** Takes over the terminal until the person quits, and gives it back as it was however that happens. */
export async function runTui(host: Host, signal: AbortSignal): Promise<void> {
  const restore = () => void process.stdout.write(LEAVE_OWN_SCREEN);
  process.stdout.write(ENTER_OWN_SCREEN);
  process.once('exit', restore);
  const uploads = new UploadQueue(host.upload);
  const app = render(<App host={host} uploads={uploads} />);
  const end = () => app.unmount();
  signal.addEventListener('abort', end);
  for (const name of ENDING_SIGNALS) process.on(name, end);
  try {
    await app.waitUntilExit();
  } finally {
    process.off('exit', restore);
    restore();
    // What is typed from now on is the shell's.
    process.stdin.pause();
    await uploads.cancel();
  }
}
