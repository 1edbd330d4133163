// What is tried on whatever screen is open, so that a new table or choice box needs no test of its own.
import { settle } from './browser.js';

const SMALLEST_PAGE = 25;

/** Resolves with whether it came true. */
async function soon(condition) {
  for (const deadline = Date.now() + 10_000; Date.now() < deadline;) {
    if (await condition()) return true;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  return false;
}

const cutHeadings = (table) =>
  table
    .locator('.MuiDataGrid-columnHeaderTitle')
    .evaluateAll((all) =>
      all
        .filter((each) => each.scrollWidth > each.clientWidth || each.offsetHeight > 38)
        .map((each) => `the heading "${each.textContent}" is cut`),
    );

async function pageTable(page, table) {
  const range = () => table.locator('.MuiTablePagination-displayedRows').innerText();
  const firstRows = () =>
    table.locator('[role=row][data-id]').evaluateAll((rows) =>
      rows
        .slice(0, 3)
        .map((row) => row.dataset.id + row.textContent)
        .join(),
    );
  const shows = async (start) => {
    await settle(page);
    return soon(async () => (await range()).startsWith(start));
  };
  const count = Number((await range()).replace(/.* of |\D/g, ''));
  if (count <= SMALLEST_PAGE) return { isPaged: false, faults: await cutHeadings(table) };

  await table.getByRole('combobox', { name: 'Rows per page' }).click();
  await page.getByRole('option', { name: String(SMALLEST_PAGE), exact: true }).click();
  await shows('1–25');
  const onFirst = await firstRows();
  await table.getByRole('button', { name: 'Next page' }).click();
  const faults = [];
  if (!(await shows('26–'))) faults.push(`the next page shows ${await range()}`);
  if (!(await soon(async () => (await firstRows()) !== onFirst))) faults.push('the rows did not change');
  if (!/page=2/.test(page.url())) faults.push('the page is not in the address');

  const heading = table.locator('.MuiDataGrid-columnHeader--sortable .MuiDataGrid-columnHeaderTitle').first();
  if ((await heading.count()) > 0) {
    await heading.click();
    if (!(await shows('1–25'))) faults.push('a new order does not begin at its first page');
    faults.push(...(await cutHeadings(table)));
    await page.goBack();
    if (!(await shows('26–'))) faults.push(`Back from a new order shows ${await range()}`);
  }
  await page.goBack();
  if (!(await shows('1–25'))) faults.push(`Back from page 2 shows ${await range()}`);
  return { isPaged: true, faults };
}

/** Goes to page 2 of each table that has one, sorts it, and comes back by Back. */
export async function pageTables(page) {
  const results = [];
  for (const table of await page.locator('main [data-table]').all()) {
    const label = await table.getAttribute('data-table');
    results.push({ label, ...(await pageTable(page, table)) });
  }
  return results;
}

async function typeChoice(page, box) {
  const options = page.locator('[role=option]:not([aria-disabled=true])');
  const isLoaded = async () => (await page.locator('.MuiAutocomplete-loading').count()) === 0;
  await box.focus();
  await box.press('ArrowDown');
  await soon(isLoaded);
  if ((await options.count()) === 0) {
    // Some boxes offer nothing until they are searched.
    await box.fill('synthetic');
    await soon(
      async () => (await options.count()) > 0 || (await page.locator('.MuiAutocomplete-noOptions').count()),
    );
  }
  const wanted = (await options.allInnerTexts()).at(-1);
  if (wanted === undefined) {
    await box.press('Escape');
    return { isTyped: false, faults: [] };
  }
  await box.selectText();
  await page.keyboard.type(wanted);
  const faults =
    (await box.inputValue()) === wanted ? [] : [`typing "${wanted}" left "${await box.inputValue()}"`];
  await box.press('Enter');
  const shown = () =>
    box.evaluate(
      (input) =>
        [...input.parentElement.querySelectorAll('.MuiChip-label')].at(-1)?.textContent ?? input.value,
    );
  if (!(await soon(async () => (await shown()) === wanted)))
    faults.push(`"${wanted}" and Enter chose "${await shown()}"`);
  return { isTyped: true, faults };
}

/** Types the last option of each choice box, key by key, and presses Enter. `done` holds the labels to pass over, and `after` undoes what a choice does. */
export async function typeChoices(page, within, done, after = async () => {}) {
  const results = [];
  // A choice may bring another box, or take one away.
  for (;;) {
    const labels = await within
      .locator('input[role=combobox]:not(#variant-filter):enabled')
      .evaluateAll((all) => all.map((input) => [input.id, input.labels[0]?.textContent]));
    const [id, label] = labels.find(([, each]) => !done.has(each)) ?? [];
    if (!id) return results;
    done.add(label);
    results.push({ label, ...(await typeChoice(page, page.locator(`[id="${id}"]`))) });
    await after();
  }
}

/** Opens each form that the screen's buttons and its first row's menu offer, and cancels it afterwards. */
export async function inEachForm(page, visit) {
  const OPENS_FORM = /^(Add|Edit|New|Create|Import|Top up|Grant|Classify|Validate|Register)\b/;
  const dialog = page.getByRole('dialog');
  async function visitAndCancel() {
    await dialog.or(page.getByRole('menu')).first().waitFor();
    if ((await dialog.count()) === 0) return page.keyboard.press('Escape');
    // The code of the choice boxes is loaded on demand.
    await dialog.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    await visit(dialog);
    await dialog
      .getByRole('button', { name: /^(Cancel|Close)$/ })
      .last()
      .click();
    return dialog.waitFor({ state: 'detached' });
  }
  for (const button of await page.locator('main').getByRole('button', { name: OPENS_FORM }).all()) {
    if (await button.isDisabled()) continue;
    await button.click();
    await visitAndCancel();
  }
  const menu = page.locator('main [role=row][data-id]').getByRole('button', { name: 'Actions' }).first();
  if ((await menu.count()) === 0) return;
  await menu.click();
  const edit = page.getByRole('menuitem', { name: 'Edit', exact: true });
  if ((await edit.count()) === 0) return page.keyboard.press('Escape');
  await edit.click();
  await dialog.waitFor();
  await visitAndCancel();
}
