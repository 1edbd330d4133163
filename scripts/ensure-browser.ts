// Gets Chromium for the browser tests in the way that `varya setup` gets its programs: without root.
import { rmSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { errorText } from '../src/core/errors.js';
import { useLocaleFiles } from '../src/core/node/locale-files.js';
import {
  canInstallDebianPackages,
  installDebianPackages,
  writeLauncher,
} from '../src/pipeline/programs/debian.js';
import { findBrowser } from './find-browser.js';

async function install(): Promise<void> {
  const unpacked = await installDebianPackages(['chromium', 'chromium-common']);
  const executablePath = await writeLauncher('chromium', 'usr/lib/chromium/chromium', unpacked);
  try {
    // It can still lack what no package unpacks into a cache, such as the system's fonts.
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage();
    await page.setContent('<input value="Varya">');
    await page
      .getByRole('textbox')
      .click({ timeout: 20_000 })
      .finally(() => browser.close());
  } catch (error) {
    rmSync(executablePath);
    throw error;
  }
}

useLocaleFiles();
if (!findBrowser() && canInstallDebianPackages()) {
  console.log('Installing Chromium for the browser tests...');
  await install().catch((error: unknown) => console.log(errorText(error).split('\n')[0]));
}
if (!findBrowser()) {
  console.log(
    'No Chromium was found, so the browser tests are skipped. VARYA_TEST_BROWSER names its program.',
  );
  // There, a skipped test must not pass for a passed one.
  if (process.env.CI) process.exit(1);
}
