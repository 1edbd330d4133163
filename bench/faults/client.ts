// A laboratory's script: pays, uploads, analyses, decides and exports, case after case, and repeats whatever fails.
import { createHash, randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { InputOf } from '../../src/core/contract/endpoint.js';
import type { samples } from '../../src/core/contract/samples.js';
import { errorText } from '../../src/core/errors.js';
import { TIMING, toText, Uploader, waitForTask, type Clock } from '../../src/core/index.js';
import { sha256OfFile } from '../../src/core/node/checksum.js';
import { createClient, fileSource } from '../../src/core/node/index.js';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { systemClock } from '../../src/core/sdk/clock.js';
import { note, readJournal, TOP_UP_ROUBLES, type Assignment, type Facts, type Phase } from './journal.js';

const CASES_AT_ONCE = 2;
/** With those at once, enough for each sample of a sequencing run to have three references. */
const TURNS_PER_RUN = 2;
const RETRY_MS = 250;
/** Three parts in a bucket, so that there is something to resume. */
const BULK_BYTES = 12 * 1024 ** 2;

useLocaleFiles();
const { url, folder, adminToken, userToken, userId, projectId, fastq, planted, isFull } = JSON.parse(
  process.argv[2] ?? '',
) as Assignment;
const clock: Clock = {
  now: () => Date.now(),
  after: (delayMs, callback) =>
    systemClock.after(delayMs === TIMING.retryDelayMs ? RETRY_MS : delayMs, callback),
};
const admin = createClient({ server: url, token: adminToken, language: 'en', clock });
const user = createClient({ server: url, token: userToken, language: 'en', clock });
const { api } = user;
const remembered = new Map(readJournal(folder).map(({ step, facts }) => [step, facts]));
const enter = (phase: Phase) => process.send?.(phase);
const isClosing = () => existsSync(join(folder, 'closing'));

/** Does a step until the server acknowledges it, and never again after that. */
async function step<Kind extends keyof Facts>(
  kind: Kind,
  name: string,
  work: () => Promise<Facts[Kind]>,
): Promise<Facts[Kind]> {
  if (remembered.has(name)) return remembered.get(name) as Facts[Kind];
  for (;;) {
    try {
      const facts = await work();
      note(folder, kind, name, facts);
      return facts;
    } catch (error) {
      console.error(`${name}: ${errorText(error)}`);
      await delay(RETRY_MS);
    }
  }
}

function uploadFile(name: string, path: string, make: (draft: string) => void) {
  return step('file', `${name} ${basename(path)}`, async () => {
    if (!existsSync(path)) {
      make(`${path}.new`);
      renameSync(`${path}.new`, path);
    }
    const sha256 = await sha256OfFile(path);
    enter('upload');
    const { id, object_key } = await new Uploader(user).upload(await fileSource(path));
    return { id, key: object_key, sha256 };
  });
}

/** A result is whole or absent, at any moment. Returns whether it is there. */
async function lookAtResult(name: string, sample_id: number): Promise<boolean> {
  if (!(await api.samples.get({ id: sample_id })).result) return false;
  const keys = (await api.variants.list({ sample_id, page_size: 100 })).results.map(({ id }) => id).sort();
  if (keys.join() !== planted.join())
    note(folder, 'wrong', '', { what: `${name} showed ${keys.length} of ${planted.length} variants` });
  return true;
}

const hasResult = async (_name: string, id: number) => (await api.samples.get({ id })).result !== null;

async function analyse(name: string, id: number, look = lookAtResult): Promise<void> {
  for (let round = 1; ; round++) {
    const key = `${name} analysis ${round}`;
    const task = await step('task', key, async () => {
      enter('billing');
      return { id: (await api.analyses.start({ id, idempotency_key: key, threads: 1 })).task.id };
    });
    const { status } = await step('ending', `${key} ending`, async () => {
      enter('analysis');
      await look(name, id);
      const [current] = (await api.jobs.watch({ ids: [task.id] })).results;
      const ended = await waitForTask(user, current!);
      if ((await look(name, id)) !== (ended.status === 'done'))
        note(folder, 'wrong', '', { what: `${name} has a result that its task, ${ended.status}, belies` });
      return { status: ended.status, detail: ended.error?.detail };
    });
    if (status === 'done') return;
  }
}

async function exportVariants(name: string, sampleId: number): Promise<Facts['export']> {
  enter('export');
  const { id, task } = await api.exports.create({ content: 'variants', sample_ids: [sampleId] });
  const { error } = await waitForTask(user, task);
  if (error) throw new Error(error.detail);
  const reply = await api.exports.download({ id });
  const text = await toText(reply.body);
  if (text.trim().split('\n').length !== 1 + planted.length)
    note(folder, 'wrong', '', { what: `The export of ${name} is not whole` });
  return { id, sha256: createHash('sha256').update(text).digest('hex') };
}

async function createSample(
  fields: InputOf<typeof samples.create> & { name: string },
): Promise<{ id: number }> {
  const made = (await api.samples.list({ search: fields.name })).results.find(
    ({ name }) => name === fields.name,
  );
  return { id: (made ?? (await api.samples.create(fields))).id };
}

function uploadReads(name: string, into: string): Promise<Facts['file'][]> {
  mkdirSync(into, { recursive: true });
  return Promise.all(
    fastq.map((path) => uploadFile(name, join(into, basename(path)), (draft) => copyFileSync(path, draft))),
  );
}

/** It is analysed before its normal, so the server must complete the pair by itself. */
async function analyseTumour(name: string, files: string, normal_id: number): Promise<number> {
  const file_ids = (await uploadReads(name, join(files, 'tumour'))).map(({ id }) => id);
  const fields = { project_id: projectId, name, file_ids, type_vc: 'somat', normal_id } as const;
  const { id } = await step('tumour', `${name} sample`, () => createSample(fields));
  await analyse(name, id, hasResult);
  return id;
}

async function awaitPair(name: string, tumourId: number, normalId: number): Promise<Facts['pair']> {
  enter('analysis');
  for (;;) {
    const { result, task } = await api.samples.get({ id: tumourId });
    if (result?.is_paired) return { tumourId, normalId };
    // One that was cut short three times waits for a person.
    if (task?.kind === 'pair' && task.status === 'error')
      await api.analyses.start({ id: tumourId, idempotency_key: `${name} after ${task.id}`, threads: 1 });
    await delay(RETRY_MS);
  }
}

async function runCase(name: string, { run, isPair }: { run?: string; isPair: boolean }): Promise<void> {
  await step('payment', `${name} payment`, async () => {
    enter('billing');
    await admin.api.billing.topUp({ id: userId, amount: TOP_UP_ROUBLES, idempotency_key: `${name} payment` });
    return { key: `${name} payment` };
  });
  const files = join(folder, name);
  mkdirSync(files, { recursive: true });
  const [, reads] = await Promise.all([
    uploadFile(name, join(files, 'bulk_R1.fq.gz'), (draft) => writeFileSync(draft, randomBytes(BULK_BYTES))),
    uploadReads(name, files),
  ]);
  const fields = { project_id: projectId, name, run, file_ids: reads.map(({ id }) => id) };
  const sample = await step('sample', `${name} sample`, () => createSample(fields));
  const tumourId = isPair && (await analyseTumour(`${name}-tumour`, files, sample.id));
  await analyse(name, sample.id);
  if (tumourId) await step('pair', `${name} pair`, () => awaitPair(name, tumourId, sample.id));
  await step('decision', `${name} decision`, async () => {
    const [variant_id = '', comment] = [planted[0], `Decided for ${name}`];
    await api.variants.decide({ id: sample.id, variant_id, in_report: true, comment });
    return { sampleId: sample.id, variantId: variant_id, comment };
  });
  await step('export', `${name} export`, () => exportVariants(name, sample.id));
  await step('finished', name, () => Promise.resolve({}));
  rmSync(files, { recursive: true });
}

process.on('disconnect', () => process.exit(1));
await Promise.all(
  Array.from({ length: CASES_AT_ONCE }, async (_, lane) => {
    for (let index = 1; ; index++) {
      const name = `case-${lane}-${String(index).padStart(4, '0')}`;
      if (isClosing() && !remembered.has(`${name} payment`)) return;
      const run = isFull ? `run-${Math.ceil(index / TURNS_PER_RUN)}` : undefined;
      if (!remembered.has(name))
        await runCase(name, { run, isPair: isFull && lane === 0 && index % 2 === 1 });
    }
  }),
);
process.exit(0);
