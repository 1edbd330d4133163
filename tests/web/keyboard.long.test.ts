// The main path with no mouse, in both browsers. At each step axe looks at the page in both themes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import {
  accessFaults,
  hasBrowser,
  hasFirefox,
  launchBrowser,
  launchFirefox,
  openPage,
  settle,
} from '../support/browser.js';
import { whenFileEnds } from '../support/cleanup.js';
import { actionsOn } from '../support/dashboard.js';
import { scratch } from '../support/files.js';
import { demo, PASSWORD, registerDemo, testServer } from '../support/server.js';

const MOST_TABS = 60;

/** Runs in the page. Null once the element has the focus. */
function keyTowards(element) {
  if (element.matches(':focus')) return null;
  const isBehind =
    document.activeElement.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
  return isBehind ? 'Shift+Tab' : 'Tab';
}

let server;
beforeAll(async () => {
  server = await testServer();
  await registerDemo(server);
});

describe.each([
  { name: 'Chromium', launch: launchBrowser, isThere: hasBrowser, asksAxe: true },
  { name: 'Firefox', launch: launchFirefox, isThere: hasFirefox, asksAxe: false },
])('by keyboard alone in $name', ({ launch, isThere, asksAxe }) => {
  it.runIf(isThere)(
    'goes from the login through an upload to a signed report',
    { timeout: 240_000 },
    async () => {
      // Firefox saves a file without saying so.
      const downloadsPath = scratch();
      const browser = await launch({ downloadsPath });
      whenFileEnds(() => browser.close());
      const { page, faults } = await openPage(browser, server.url);
      const { keyboard } = page;
      const ui = actionsOn(page);
      const button = (name) => page.getByRole('button', { name, exact: true });
      async function tabTo(target) {
        await target.waitFor();
        const element = await target.elementHandle();
        for (let presses = 0; presses < MOST_TABS; presses++) {
          const key = await element.evaluate(keyTowards);
          if (!key) return;
          await keyboard.press(key);
        }
        throw new Error(`Tab does not reach ${target}`);
      }
      const activate = (target) => tabTo(target).then(() => keyboard.press('Enter'));
      const typeInto = (target, text) => tabTo(target).then(() => keyboard.type(text));
      async function look(step) {
        for (const colorScheme of asksAxe ? ['dark', 'light'] : []) {
          await page.emulateMedia({ colorScheme });
          await page.locator(`html.${colorScheme}`).waitFor();
          faults.push(...(await accessFaults(page)).map((fault) => `${step}, ${colorScheme}: ${fault}`));
        }
      }
      const { email } = await server.user();
      const [sample] = (await demo()).samples;

      await page.goto('/');
      await activate(button('English'));
      await typeInto(page.getByLabel('E-mail'), email);
      await typeInto(page.getByLabel('Password'), PASSWORD);
      await look('login');
      await keyboard.press('Enter');

      await activate(button('Skip the menu'));
      await activate(button('Add a project'));
      await typeInto(page.getByRole('textbox', { name: 'Name' }), 'Run 1');
      await typeInto(ui.dialog().getByRole('combobox', { name: 'Panel' }), 'synth\n');
      await typeInto(page.getByRole('combobox', { name: 'Genome' }), 'synth\n');
      await tabTo(page.getByLabel('Automatic interpretation'));
      await keyboard.press('Space');
      await look('new project');
      await activate(button('Save'));
      await activate(page.getByRole('link', { name: 'Run 1' }));
      await page.getByRole('heading', { name: 'Run 1' }).waitFor();

      await activate(button('Upload files'));
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        activate(button('Choose files')),
      ]);
      await chooser.setFiles(sample.fastq);
      await activate(button('Next').and(page.locator(':enabled')));
      await look('upload');
      await activate(button('Create and analyse'));
      await ui.row(sample.name).getByText('done').waitFor({ timeout: 100_000 });
      await activate(page.getByRole('link', { name: sample.name }));

      await ui.sees(`${sample.planted.length} of ${sample.planted.length}`);
      await keyboard.type('/clinvar = pathogenic\n');
      await ui.sees(`1 of ${sample.planted.length}`);
      await settle(page);
      await keyboard.press('j');
      await look('variants');
      await keyboard.press('Enter');
      await ui.sees('ACMG criteria');
      await keyboard.press('c');
      await typeInto(page.getByRole('combobox', { name: 'Pathogenicity' }), 'pathogenic\n');
      await typeInto(ui.dialog().getByLabel('Conclusion', { exact: true }), 'Ends the protein early.');
      await look('classifying');
      await activate(button('Save'));
      await ui.dialog().waitFor({ state: 'detached' });
      await keyboard.press('x');
      await page.getByRole('checkbox', { name: 'In report', checked: true }).waitFor();
      await look('variant');
      await keyboard.press('u');

      await activate(button('Close and sign'));
      await typeInto(
        ui.dialog().getByLabel('Conclusion', { exact: true }),
        'The variant explains the disease.',
      );
      await tabTo(page.getByRole('radio', { name: 'Positive' }));
      await keyboard.press('Space');
      await look('signing');
      await activate(button('Sign'));
      await ui.sees('closed: positive');

      await activate(button('Actions'));
      const item = page.getByRole('menuitem', { name: 'Download the report' });
      await item.waitFor();
      while (!(await item.evaluate((each) => each.matches(':focus')))) await keyboard.press('ArrowDown');
      await keyboard.press('Enter');
      const text = await vi.waitFor(
        async () => {
          const [name] = readdirSync(downloadsPath);
          return (await execa('pdftotext', [join(downloadsPath, name), '-'])).stdout.replace(/\s+/g, ' ');
        },
        { timeout: 30_000, interval: 200 },
      );
      for (const part of [
        'The variant explains the disease.',
        'Ends the protein early.',
        'c.151G>T',
        'Pathogenic',
      ])
        expect(text).toContain(part);
      expect(faults).toEqual([]);
    },
  );
});
