import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { hasBrowser, launchBrowser } from '../support/browser.js';
import { newBucket } from '../support/bucket.js';
import { ROOT } from '../support/files.js';
import { hasS3 } from '../support/real-servers.js';
import { testServer } from '../support/server.js';

it.runIf(hasBrowser && hasS3)(
  "uploads to the bucket from the dashboard's page, under its policy and the documented CORS rule",
  async () => {
    const { env, allow } = await newBucket();
    const server = await testServer({ env: { ...env, VARYA_PART_BYTES: '1' } });
    await allow(server.url);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(server.url);
    const options = { absWorkingDir: ROOT, bundle: true, write: false, globalName: 'varya' };
    const [sdk] = (await build({ ...options, entryPoints: ['src/core/index.ts'] })).outputFiles;

    const piece = randomBytes(1024);
    const key = await page.evaluate(`(async () => {
    ${sdk.text}
    const file = new File(Array(6000).fill(new Uint8Array([${piece.join()}])), 'a_R1.fq.gz');
    const client = new varya.VaryaClient({ server: location.origin, token: '${server.owner.token}' });
    return (await new varya.Uploader(client).upload(varya.browserFileSource(file))).object_key;
  })()`);
    const stored = await buffer(await server.services.storage.read(key));
    expect(stored.equals(Buffer.concat(Array(6000).fill(piece)))).toBe(true);
  },
);
