import { readFileSync } from 'node:fs';
import { settle } from './browser.js';

/** What a person does in the dashboard, in the words of its English texts. */
export function actionsOn(page) {
  const dialog = () => page.getByRole('dialog').last();
  const row = (text) => page.locator('[role=row][data-id]').filter({ hasText: text });
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  const pick = (name) => page.getByRole('menuitem', { name, exact: true }).click();

  /** Text is typed, true and false tick, `{ file }` attaches, and the text of a choice is typed key by key and picks that option. */
  async function fill(values, within = dialog()) {
    for (const [label, value] of Object.entries(values)) {
      const field = within.getByLabel(label, { exact: true }).and(page.locator('input, textarea'));
      if (typeof value === 'boolean') await field.setChecked(value);
      else if (value.file) {
        await field.setInputFiles(value.file);
        await within.getByTitle(value.file.split('/').at(-1)).waitFor();
      } else if ((await field.getAttribute('role')) === 'combobox') {
        await field.selectText();
        await field.pressSequentially(value);
        await page.getByRole('option', { name: value }).first().click();
      } else {
        await field.fill(value);
      }
    }
  }

  /** Fills the dialog in, presses its button, and waits for it to close. */
  async function submit(values = {}, button = 'Save') {
    await fill(values);
    const open = await dialog().elementHandle();
    await press(button, dialog());
    await open.waitForElementState('hidden').catch(async (cause) => {
      throw new Error(`The dialog stayed open: ${await open.innerText()}`, { cause });
    });
  }

  return {
    ...{ dialog, row, press, pick, fill, submit },
    rows: () => page.locator('[role=row][data-id]'),
    link: (name) =>
      page
        .getByRole('link', { name, exact: true })
        .first()
        .click()
        .then(() => settle(page)),
    tab: (name) =>
      page
        .getByRole('tab', { name, exact: true })
        .click()
        .then(() => settle(page)),
    sees: (text) => page.getByText(text).first().waitFor(),
    /** One of the actions of the row that has this text. */
    async act(text, action) {
      await press('Actions', row(text).first());
      await pick(action);
    },
    async downloaded(cause) {
      const [download] = await Promise.all([page.waitForEvent('download'), cause()]);
      const path = await download.path();
      return { name: download.suggestedFilename(), path, text: readFileSync(path, 'utf8') };
    },
  };
}
