// Takes the README's picture from the demo, in a home of its own.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import type { DemoOutcome } from '../src/cli/demo/run.js';
import { findBrowser } from './find-browser.js';

const home = mkdtempSync(join(tmpdir(), 'varya-screenshots-'));
const server = execa(process.execPath, [
  'bin/varya.js',
  'serve',
  '--demo',
  '--port',
  '0',
  '--json',
  '--home',
  home,
]);
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  const [line] = (await once(createInterface({ input: server.stdout }), 'line')) as [string];
  const { url, demo } = JSON.parse(line) as { url: string; demo: DemoOutcome };
  const page = await browser.newPage({ viewport: { width: 1366, height: 520 } });
  await page.goto(url);
  await page.getByRole('button', { name: 'English' }).click();
  await page.getByLabel('E-mail').fill(demo.login.email);
  await page.getByLabel('Password').fill(demo.login.password);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'synthetic' }).click();
  await page.getByRole('link', { name: 'SYNTH-B' }).click();
  await page.getByText('Likely pathogenic').waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/images/variants.png' });
} finally {
  await browser.close();
  server.kill('SIGINT');
  await server;
  rmSync(home, { recursive: true });
}
