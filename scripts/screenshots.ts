// Takes the README's pictures from the demo, in a home of its own.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import type { DemoOutcome } from '../src/cli/demo/run.js';
import { findBrowser } from './find-browser.js';

/** igv.js does not say when it has drawn. */
const DRAWING_MS = 3000;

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
  const page = await browser.newPage({ viewport: { width: 1366, height: 700 } });
  await page.goto(url);
  await page.getByRole('button', { name: 'English' }).click();
  await page.getByLabel('E-mail').fill(demo.login.email);
  await page.getByLabel('Password').fill(demo.login.password);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Demo (synthetic data)' }).click();
  await page.getByRole('link', { name: 'SYNTH-CHILD' }).click();
  const shoot = async (name: string) => {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(DRAWING_MS);
    await page.screenshot({ path: `docs/images/${name}.png` });
  };
  await page
    .getByRole('combobox', { name: 'Filter' })
    .fill('impact >= MODERATE and gnomad_g_max < 0.01 and read_depth >= 20');
  await page.keyboard.press('Enter');
  await page.getByRole('group', { name: 'What each clause removes' }).waitFor();
  await shoot('variants');

  await page.getByRole('link', { name: 'c.364C>T' }).click();
  await page.getByRole('tab', { name: 'Reads' }).click();
  await page.getByText('Mother: SYNTH-A').waitFor();
  await page.setViewportSize({ width: 1366, height: 860 });
  await shoot('reads');
} finally {
  await browser.close();
  server.kill('SIGINT');
  await server;
  rmSync(home, { recursive: true });
}
