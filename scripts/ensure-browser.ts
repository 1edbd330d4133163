// Gets Chromium for the browser tests in the way that `varya setup` gets its programs: without root.
import { errorText } from '../src/core/errors.js';
import { useLocaleFiles } from '../src/core/node/locale-files.js';
import {
  canInstallDebianPackages,
  installDebianPackages,
  writeLauncher,
} from '../src/pipeline/programs/debian.js';
import { findBrowser } from './find-browser.js';

useLocaleFiles();
if (!findBrowser() && canInstallDebianPackages()) {
  console.log('Installing Chromium for the browser tests...');
  try {
    await writeLauncher('chromium', 'usr/lib/chromium/chromium', await installDebianPackages(['chromium']));
  } catch (error) {
    console.log(errorText(error));
  }
}
if (!findBrowser()) {
  console.log(
    'No Chromium was found, so the browser tests are skipped. VARYA_TEST_BROWSER names its program.',
  );
  // There, a skipped test must not pass for a passed one.
  if (process.env.CI) process.exit(1);
}
