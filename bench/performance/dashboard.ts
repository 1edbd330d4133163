// From Enter in the filter field to the frame that has the new rows, in headless Chromium without a GPU.
import { randomUUID } from 'node:crypto';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/find-browser.js';
import { duration, median, quantile, spread, type Row } from './measure.js';
import { FILTERS, withSample } from './queries.js';

/** Each loads the page anew, so that no answer comes from its cache. */
const ROUNDS = 3;
const READING_MS = 700;

/** Runs in the page, and leaves there a promise of the time. A timer that a frame sets fires once it is painted. */
const stopwatch = (
  count: number,
  firstId: string | undefined,
) => `void (window.painted = new Promise((resolve) =>
  addEventListener('keydown', ({ timeStamp }) => requestAnimationFrame(function look() {
    const counts = [...document.querySelectorAll('main [role=status]')].map(({ textContent }) => /\\d[\\d,]*/.exec(textContent)?.[0]);
    const isShown = counts.includes('${count.toLocaleString('en')}') &&
      document.querySelector('[role=row][data-id]')?.dataset.id === ${JSON.stringify(firstId)};
    if (isShown) setTimeout(() => resolve(performance.now() - timeStamp));
    else if (performance.now() - timeStamp > 60000) resolve(null);
    else requestAnimationFrame(look);
  }), { once: true, capture: true })))`;

const LAST_REQUEST_MS = `performance.getEntriesByType('resource').findLast(({ name }) => name.includes('/variants-ch/?')).duration`;

export function dashboard(): Promise<Row[]> {
  return withSample('exome', async ({ laboratory: { client }, sample_id }) => {
    const { api } = client;
    const account = { email: `${randomUUID()}@example.org`, password: randomUUID() };
    await api.users.create({ ...account, role: 'admin', first_name: 'Benchmark', last_name: 'Benchmark' });
    for (const { id } of (await api.geneLists.list()).results)
      await api.geneLists.update({ id, public: true });
    const { project_id } = await api.samples.get({ id: sample_id });
    const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--disable-gpu'] });
    try {
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, baseURL: client.server });
      await page.goto('/');
      await page.getByRole('button', { name: 'English' }).click();
      for (const [name, text] of Object.entries(account)) await page.locator(`[name=${name}]`).fill(text);
      await page.keyboard.press('Enter');
      await page.waitForURL('**/projects');
      const [times, requests] = [[] as number[], [] as number[]];
      for (let round = 0; round < ROUNDS; round++) {
        await page.goto(`/projects/${project_id}/samples/${sample_id}/variants`);
        await page.locator('[role=row][data-id]').first().waitFor();
        for (const [filter] of FILTERS) {
          const { count, results } = await api.variants.list({ sample_id, filter });
          await page.locator('#variant-filter').fill(filter);
          await page.evaluate(stopwatch(count, results[0]?.id));
          await page.waitForTimeout(READING_MS);
          await page.keyboard.press('Enter');
          const time = await page.evaluate<number | null>('window.painted');
          if (time === null) throw new Error(`The dashboard does not show the rows of: ${filter}`);
          times.push(time);
          requests.push(await page.evaluate<number>(LAST_REQUEST_MS));
        }
      }
      return [
        {
          work: "A filter change to painted rows, in the dashboard's table of the exome",
          ours: `${spread(times)}, p95 ${duration(quantile(times, 0.95))}`,
          peer: `Of which the request: ${spread(requests)}`,
          target: 'About 300 ms',
          holds: median(times) <= 300,
        },
      ];
    } finally {
      await browser.close();
    }
  });
}
