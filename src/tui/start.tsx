import { render } from 'ink';
import type { Language } from '../core/i18n/translate.js';
import type { VaryaClient } from '../core/sdk/client.js';
import { App } from './App.js';

const ENTER_OWN_SCREEN = '\u001B[?1049h\u001B[H';
const LEAVE_OWN_SCREEN = '\u001B[?1049l\u001B[?25h';

interface TuiOptions {
  client: VaryaClient;
  signal: AbortSignal;
  onLanguageChange(language: Language): void;
}

/** Takes over the terminal until the person quits, and gives it back as it was however that happens. */
export async function runTui({ client, signal, onLanguageChange }: TuiOptions): Promise<void> {
  const restore = () => void process.stdout.write(LEAVE_OWN_SCREEN);
  process.stdout.write(ENTER_OWN_SCREEN);
  process.once('exit', restore);
  const app = render(<App client={client} onLanguageChange={onLanguageChange} />);
  signal.addEventListener('abort', () => app.unmount());
  try {
    await app.waitUntilExit();
  } finally {
    process.off('exit', restore);
    restore();
  }
}
