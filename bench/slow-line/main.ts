// One upload on a slow line: whether it ends, whole, and how evenly its progress moves.
// Inside scripts/with-s3.sh the file goes to a bucket.
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { createClient } from '../../src/core/node/index.js';
import { startServer } from '../../src/server/start.js';
import { allowOrigin, bucketOfItsOwn } from './bucket.js';
import { uploadInBrowser, uploadInNode, type Trial } from './clients.js';

const { values } = parseArgs({
  options: {
    megabytes: { type: 'string', default: '70' },
    mbit: { type: 'string', default: '2' },
    node: { type: 'boolean', default: false },
  },
});
const content = randomBytes(Number(values.megabytes) * 1024 ** 2);
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const folder = await mkdtemp(join(tmpdir(), 'varya-slow-line-'));
const home = join(folder, 'home');
const account = { email: 'admin@example.org', password: randomUUID() };
const bucket = await bucketOfItsOwn(home);
if (bucket && values.node) throw new Error('--node slows the line to the server, and not to a bucket');
const server = await startServer({
  home,
  env: { VARYA_ADMIN_EMAIL: account.email, VARYA_ADMIN_PASSWORD: account.password, ...bucket?.env },
});
try {
  if (bucket) await allowOrigin(bucket, server.url);
  const path = join(folder, 'S_R1.fastq.gz');
  await writeFile(path, content);
  const steps: { atMs: number; fraction: number }[] = [];
  let partsSent = 0;
  const trial: Trial = {
    ...account,
    server: server.url,
    path,
    bytesPerSecond: (Number(values.mbit) * 1e6) / 8,
    onPart: () => (partsSent += 1),
    onProgress(fraction) {
      if (fraction !== steps.at(-1)?.fraction) steps.push({ atMs: Date.now(), fraction });
    },
  };
  await (values.node ? uploadInNode(trial) : uploadInBrowser(trial));
  steps.push({ atMs: Date.now(), fraction: 1 });

  const { api } = createClient({ server: server.url, token: server.services.presence.ownerToken });
  const [file] = (await api.files.list({ status: ['uploaded'] })).results;
  const stored = file && (await buffer(await server.services.storage.read(file.object_key)));
  const isWhole = stored !== undefined && sha256(stored) === sha256(content);
  const moves = steps.slice(1).map((step, at) => ({
    ms: step.atMs - steps[at]!.atMs,
    gain: step.fraction - steps[at]!.fraction,
  }));
  const setbacks = moves.filter(({ gain }) => gain < 0).length;
  console.table({
    client: values.node ? 'Node' : 'Chromium',
    storage: bucket ? 'S3' : 'folder',
    'seconds that the line needs': Math.round(content.length / trial.bytesPerSecond),
    'seconds taken': Math.round(moves.reduce((sum, { ms }) => sum + ms, 0) / 1000),
    'parts sent': partsSent,
    'steps of progress': moves.length,
    'longest standstill, s': Math.max(...moves.map(({ ms }) => ms)) / 1000,
    'steps back': setbacks,
    'arrived whole': isWhole,
  });
  if (!isWhole || setbacks > 0) process.exitCode = 1;
} finally {
  await server.close();
  await rm(folder, { recursive: true, force: true });
}
