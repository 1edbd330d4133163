import { findProgram } from '../src/pipeline/programs/locate.js';

export function findBrowser(): string | undefined {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  return (
    process.env.VARYA_TEST_BROWSER || (names.map((name) => findProgram(name)).find(Boolean) ?? undefined)
  );
}
