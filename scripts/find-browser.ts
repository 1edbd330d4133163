import { findProgram } from '../src/pipeline/programs/locate.js';

export function findBrowser(): string | undefined {
  // The first is the same engine without a browser's own windows, and takes less of the processor.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  return (
    process.env.VARYA_TEST_BROWSER || (names.map((name) => findProgram(name)).find(Boolean) ?? undefined)
  );
}
