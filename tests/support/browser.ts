import { chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/find-browser.js';

const executablePath = findBrowser();

/** For `describe.runIf(hasBrowser)`. `npm test` says so when there is none. */
export const hasBrowser = executablePath !== undefined;

export const launchBrowser = () =>
  chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });

/** A page with its own storage. `faults` gathers script errors, policy violations and requests to other hosts. */
export async function openPage(browser, origin, viewport = { width: 1366, height: 768 }) {
  const page = await (await browser.newContext({ viewport, baseURL: origin })).newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    // The browser also logs each reply with an error status, which a test may be asking for.
    if (message.type() === 'error' && !/status of 4\d\d/.test(message.text())) faults.push(message.text());
  });
  page.on('request', (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, '')
        .startsWith(origin) &&
      !request.url().startsWith('data:')
    )
      faults.push(request.url());
  });
  return { page, faults };
}
