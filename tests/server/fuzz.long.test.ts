// Every operation of the OpenAPI document, with values drawn from its schemas, on a server that holds a real case.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { ACTIVE_TASK_STATUSES } from '../../src/core/contract/jobs.js';
import { paragraph, wordDocument } from '../../src/server/reporting/documents/word-xml.js';
import { scratch, scratchFile } from '../support/files.js';
import { valuesOf } from '../support/schema-values.js';
import {
  analyse,
  attach,
  demo,
  importedSample,
  PASSWORD,
  registerDemo,
  testServer,
  upload,
} from '../support/server.js';
import { PUBLIC_KEY, yandexDisk } from '../support/yandex.js';

const RUNS = Number(process.env.VARYA_FUZZ_RUNS ?? 3);
/** These take away what the others work on, so they go last, and in this order. */
const LATE = [
  /close$/,
  /reopen$/,
  /^(analyses\.start|annotation\.reann)/,
  /\.(remove|revoke)/,
  /^trash/,
  /^users\.update/,
  /^accounts\.(change|logout)/,
];
const lateness = ({ operationId }) => LATE.findIndex((pattern) => pattern.test(operationId));

const logFile = scratchFile('server.log', '');
let server, admin, known, standIn;

async function makeCase(folder) {
  const { api } = admin;
  const panel = await registerDemo(server);
  const database = await api.mutationDatabases.create({ name: 'Ours' });
  const project = await api.projects.create({ name: 'P', panel: panel.id, categories: [database.id] });
  const { name, fastq, planted } = (await demo()).samples[0];
  const file_ids = await Promise.all(fastq.map((path) => upload(admin, path)));
  const sample = await analyse(admin, await api.samples.create({ project_id: project.id, name, file_ids }));
  const imported = await analyse(admin, await importedSample(admin, project, 'imported', 1));
  const variants = (await api.variants.list({ sample_id: sample.id })).results.slice(0, 3);
  const keys = variants.map(({ id }) => id);
  const table = (text) => attach(admin, scratchFile('table.csv', text), 'table');
  const files = [
    await table(`sample,patient,father,mother\n${name},A,imported,\n`),
    await table(`variant,gene,class\n${keys[1]},SYNTH1,5\n`),
    await attach(admin, scratchFile('t.docx', await wordDocument(paragraph('{{sample}}'), '')), 'template'),
  ];
  await api.mutations.add({ id: database.id, variant: keys[0], pathogen_class: 'CLASS3_VUS' });
  await api.geneLists.create({ name: 'Genes', genes: ['SYNTH1'] });
  await api.presets.create({ name: 'Preset', type_vc: 'germ', filter: 'is omim' });
  await api.storages.create({ name: 'Folder', storage: { type: 'FOLDER', base_path: folder } });
  const started = await api.uploads.start({ object_key: 'a_R1.fq.gz', size: 1 });
  return {
    variant_id: keys,
    variant: keys,
    cpra: keys,
    query: [...keys, 'SYNTH1', 'SYNTH1 c.1A>G', 'rs1', 'chr1:1-99999999999', 'NM_1.1:c.1_99999999del'],
    filter: ['', 'is omim', 'is compound_het', 'gene in (SYNTH1)', 'pos > 1e400', 'not has gene'],
    columns: [['gene'], ['gene', 'gene'], ['project_freq']],
    chrom: [planted[0].chrom],
    pos: [planted[0].pos, 1],
    gene: ['SYNTH1'],
    genes: [['SYNTH1']],
    reference: ['synthetic', undefined],
    file: files,
    BEDFile: [panel.BEDFile.id],
    ids: [[sample.id], [imported.id, imported.id]],
    sample_ids: [[sample.id, imported.id]],
    file_ids: [file_ids],
    upload_id: [started.UploadId],
    object_key: [started.Key, 'b_R1.fq.gz'],
    object_keys: [[started.Key]],
    path: ['', 'a_R1.fq.gz', `${folder}/a_R1.fq.gz`, folder],
    base_path: ['', folder],
    public_key: [PUBLIC_KEY],
    sha256: [createHash('sha256').update('x').digest('hex')],
    current_password: [PASSWORD],
    password: [PASSWORD],
    password_confirm: [PASSWORD],
  };
}

beforeAll(async () => {
  const folder = scratch();
  scratchFile('a_R1.fq.gz', 'x', folder);
  // The only host that the server may reach, and the only one that a request names.
  standIn = await yandexDisk({ '/a_R1.fq.gz': Buffer.from('x') });
  const env = {
    VARYA_REQUESTS_PER_MINUTE: '1000000',
    VARYA_ALLOWED_FOLDERS: folder,
    VARYA_ALLOWED_HOSTS: standIn.host,
    VARYA_YANDEX_API_URL: standIn.apiUrl,
  };
  server = await testServer({ env, logFile });
  admin = await server.user('admin');
  known = await makeCase(folder);
});

function realValues(name, schema) {
  if (schema.format === 'uri') return [`http://${standIn.host}`];
  return known[name] ?? (/(^|_)id$|Id$/.test(name) && schema.type === 'integer' ? [1] : undefined);
}

function requestsFor({ path, method, parameters, requestBody }) {
  const properties = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  const json = requestBody?.content['application/json']?.schema;
  const bodies = json
    ? valuesOf(json, realValues).map((value) => JSON.stringify(value))
    : fc.constant(requestBody && 'chr1\t1\t9\n');
  const encoded = (value) => encodeURIComponent(String(value).toWellFormed());
  return fc.tuple(valuesOf({ properties, required }, realValues), bodies).map(([given, body]) => {
    const query = parameters
      .filter((each) => each.in === 'query' && given?.[each.name] !== undefined)
      .map(({ name }) => `${name}=${encoded(given[name])}`);
    const filled = path.replace(/{(\w+)}/g, (_, name) => encoded(given?.[name]));
    return { url: `${filled}?${query.join('&')}`, method, body };
  });
}

it('answers every request without a 5xx, and stays up', { timeout: 3_600_000 }, async () => {
  const { paths } = await (await fetch(`${server.url}/api/openapi.json`)).json();
  const operations = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        path,
        method: method.toUpperCase(),
      })),
    )
    .sort((a, b) => lateness(a) - lateness(b));
  const faults = new Map();
  const served = new Set();
  for (const [index, operation] of operations.entries()) {
    const { operationId } = operation;
    const caller = lateness(operation) === LATE.length - 1 ? await server.user() : admin;
    const token = operation['x-access'] === 'homeOwner' ? server.owner.token : caller.token;
    const seed = Number(process.env.VARYA_FUZZ_SEED ?? 1) * 1000 + index;
    for (const { url, method, body } of fc.sample(requestsFor(operation), {
      numRuns: RUNS,
      seed,
      unbiased: true,
    })) {
      const headers = {
        authorization: `Bearer ${token}`,
        ...(body && { 'content-type': 'application/json' }),
      };
      const outcome = await fetch(server.url + url, {
        method,
        headers,
        body,
        signal: AbortSignal.timeout(90_000),
      })
        // A hold never ends, by design.
        .then(
          async (reply) => (
            await (operationId === 'local.hold' ? reply.body.cancel() : reply.arrayBuffer()),
            reply.status
          ),
        )
        .catch(String);
      if (outcome === 200) served.add(operationId);
      else if (!(outcome < 500))
        faults.set(operationId, `${outcome} ${url.slice(0, 200)} ${body?.slice(0, 300)}`);
    }
    // The jobs that it has started would only keep the machine busy.
    const { db, jobs } = server.services;
    for (const { id } of await db
      .selectFrom('jobs')
      .select('id')
      .where('status', 'in', ACTIVE_TASK_STATUSES)
      .execute())
      await jobs.cancel(id);
  }
  expect(Object.fromEntries(faults), readFileSync(logFile, 'utf8').slice(0, 20_000)).toEqual({});
  // Requests that are all refused at the door would test nothing behind it.
  expect(served.size).toBeGreaterThan(operations.length / 2);
  expect((await fetch(`${server.url}/api/health/ready/`)).status).toBe(200);
});
