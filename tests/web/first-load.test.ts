import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { hasBrowser, launchBrowser, openPage } from '../support/browser.js';
import { ROOT } from '../support/files.js';
import { testServer } from '../support/server.js';

it.runIf(hasBrowser)('the first load is under 300 KB of gzipped JavaScript', async () => {
  const [browser, server] = await Promise.all([launchBrowser(), testServer()]);
  onTestFinished(() => browser.close());
  const { page } = await openPage(browser, server.url);
  const scripts = [];
  page.on(
    'request',
    (request) => request.url().endsWith('.js') && scripts.push(new URL(request.url()).pathname),
  );
  await page.goto('/', { waitUntil: 'networkidle' });
  await page.getByLabel('Пароль').waitFor();
  const sizes = scripts.map((path) => gzipSync(readFileSync(join(ROOT, 'dist/web', path))).length);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThan(300_000);
});
