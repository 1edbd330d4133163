import { setTimeout as delay } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/find-browser.js';
import { createClient, fileSource } from '../../src/core/node/index.js';
import { nodeTransport } from '../../src/core/node/transport.js';
import { Uploader } from '../../src/core/sdk/upload/uploader.js';
import { openSlowRelay } from './relay.js';

export interface Trial {
  server: string;
  email: string;
  password: string;
  path: string;
  bytesPerSecond: number;
  /** For each attempt at a part. */
  onPart(): void;
  onProgress(fraction: number): void;
}

const LOOK_EVERY_MS = 500;

/** In the dashboard, with Chromium's own throttling. The progress is read from the file's bar. */
export async function uploadInBrowser(trial: Trial): Promise<void> {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage();
    page.on('request', (request) => request.method() === 'PUT' && trial.onPart());
    await page.goto(trial.server);
    await page.getByRole('button', { name: 'English' }).click();
    await page.locator('[name=email]').fill(trial.email);
    await page.locator('[name=password]').fill(trial.password);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Upload files' }).click();
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Network.enable');
    await devTools.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 50,
      uploadThroughput: trial.bytesPerSecond,
      downloadThroughput: trial.bytesPerSecond,
    });
    await page.locator('input[type=file][accept=".gz"]').setInputFiles(trial.path);
    const card = page.getByRole('region', { name: 'Uploads' });
    for (let text = ''; !text.includes('All uploaded'); text = await card.innerText()) {
      if (text.includes('needs attention')) throw new Error(text);
      trial.onProgress(Number(await card.getByRole('progressbar').getAttribute('aria-valuenow')) / 100);
      await delay(LOOK_EVERY_MS);
    }
  } finally {
    await browser.close();
  }
}

/** As the command line does, through a relay: the sockets' buffers fill, as they do before a slow proxy. */
export async function uploadInNode(trial: Trial): Promise<void> {
  const relay = await openSlowRelay(trial.server, trial.bytesPerSecond);
  try {
    const client = createClient({
      server: relay.url,
      transport(request) {
        if (request.method === 'PUT') trial.onPart();
        return nodeTransport(request);
      },
    });
    await client.login(trial.email, trial.password);
    await new Uploader(client).upload(await fileSource(trial.path), {
      onProgress: ({ sentBytes, totalBytes }) => trial.onProgress(sentBytes / totalBytes),
    });
  } finally {
    relay.close();
  }
}
