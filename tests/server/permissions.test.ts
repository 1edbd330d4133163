// Every endpoint of the contract, called with no login, as each role, and as a stranger to its objects.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { beforeAll, describe, expect, it } from 'vitest';
import { pathFields } from '../../src/core/contract/endpoint.js';
import { allEndpoints } from '../../src/core/contract/index.js';
import { TOKEN_ACTIONS } from '../../src/core/contract/token-limits.js';
import { toText, waitForTask } from '../../src/core/index.js';
import { encodeRequest } from '../../src/core/sdk/request.js';
import { scratch, scratchFile } from '../support/files.js';
import { analyse, attach, importedSample, registerDemo, testServer } from '../support/server.js';

const ALL = ['user', 'expert', 'support', 'admin'];

/** The specification's table of roles, written apart from the contract. The first line that fits applies. */
const AREAS = [
  [
    /^\w+ (health\/|openapi|setups\/public|users\/(login|register|confirm-email|resend-confirmation|reset-password)\/)/,
    'anyone',
  ],
  [/^PUT files\/s3\/parts/, []],
  [/^POST references\//, ['admin']],
  [/^(POST|DELETE) rule-sets\//, ['admin']],
  [/^\w+ (local\/|files\/link)/, []],
  [
    /^(GET audit\/|GET disk\/retention\/preview|PATCH disk\/|PATCH setups\/settings|\w+ setups\/start|POST setups\/storage-check|\w+ webhooks\/|POST .*untie-sso)/,
    ['admin'],
  ],
  [/^\w+ (users\/(users|organizations)|validation|panels\/design)\//, ['support', 'admin']],
  [
    /^(POST|PUT|PATCH|DELETE) (panels\/panels|billing\/plan-rates|reports\/(templates|advice))\//,
    ['support', 'admin'],
  ],
  [/^GET (variants\/search|projects\/projects\/{id}\/cluster)\//, ['expert', 'admin']],
  [/./, ALL],
];
const rolesFor = ({ method, path }) => AREAS.find(([pattern]) => pattern.test(`${method} ${path}`))[1];

/** In the name of everything that the victim has. */
const MARK = 'Confidential';

let server, victim, colleague, objects;
const strangers = {};

beforeAll(async () => {
  const folder = scratch();
  server = await testServer({ env: { VARYA_ALLOWED_FOLDERS: folder }, importsInWorkers: true });
  const { organizations, storages } = server.owner.api;
  const [ours, theirs] = [
    await organizations.create({ name: 'Ours' }),
    await organizations.create({ name: 'Theirs' }),
  ];
  victim = await server.user('user', { organization_id: ours.id });
  colleague = await server.user('expert', { organization_id: ours.id });
  // Support is in the victim's organization, and still may see nothing of theirs.
  for (const role of ALL)
    strangers[role] = await server.user(role, { organization_id: role === 'expert' ? theirs.id : ours.id });

  const panel = await registerDemo(server, { limited_access: true, users: [victim.id] });
  const project = await victim.api.projects.create({ name: `${MARK} project`, panel: panel.id });
  const sample = await analyse(victim, await importedSample(victim, project, `${MARK} sample`));
  const trashed = await victim.api.samples.create({
    project_id: project.id,
    name: `${MARK} deleted`,
    full_name: MARK,
  });
  await victim.api.trash.deleteSample({ id: trashed.id });
  const exported = await victim.api.exports.create({ content: 'samples', sample_ids: [sample.id] });
  await waitForTask(victim, exported.task);
  const upload = await victim.api.uploads.start({ object_key: `${MARK}_R1.fq.gz`, size: 1 });
  scratchFile(`${MARK}_R1.fq.gz`, 'x', folder);
  objects = {
    project: project.id,
    sample: sample.id,
    trashed: trashed.id,
    task: sample.task.id,
    file: sample.file_ids[0],
    export: exported.id,
    upload,
    variant: (await victim.api.variants.list({ sample_id: sample.id })).results[0].id,
    database: (await victim.api.mutationDatabases.create({ name: MARK })).id,
    geneList: (await victim.api.geneLists.create({ name: MARK, genes: ['SYNTH1'] })).id,
    preset: (await victim.api.presets.create({ name: MARK, type_vc: 'germ', filter: 'is omim' })).id,
    token: (await victim.api.apiTokens.create({ name: MARK })).id,
    table: await attach(victim, scratchFile('t.csv', `name\n${MARK} row\n`), 'table'),
    storage: (
      await storages.create({
        name: MARK,
        storage: { type: 'FOLDER', base_path: folder },
        users: [victim.id],
      })
    ).id,
  };
});

/** The fields of an endpoint's input that can name something of the victim's, with that thing. */
function victimFields({ path, input }) {
  const byPath = {
    'projects/projects': objects.project,
    'projects/categories': objects.database,
    'projects/gene-lists': objects.geneList,
    'projects/filter-presets': objects.preset,
    'samples/samples': objects.sample,
    'trash/': objects.trashed,
    'jobs/': objects.task,
    'files/files': objects.file,
    'files/exports': objects.export,
    'users/me/tokens': objects.token,
  };
  const id = Object.entries(byPath).find(([prefix]) => path.startsWith(prefix))?.[1];
  const candidates = {
    ...(id && { id, ids: [id] }),
    ...(path.includes('gene-lists') && { genes: ['SYNTH1'] }),
    project_id: objects.project,
    project_ids: [objects.project],
    sample_id: objects.sample,
    sample_ids: [objects.sample],
    storageId: objects.storage,
    upload_id: objects.upload.UploadId,
    object_keys: [objects.upload.Key],
    ...(path.startsWith('samples/import') && { file: objects.table }),
    ...(path.startsWith('validation') && { sample: objects.sample, image_id_germ: 'standard' }),
  };
  return Object.fromEntries(Object.entries(candidates).filter(([name]) => name in input.shape));
}

/** A value that a JSON Schema accepts. */
function example(schema, name) {
  const known = {
    kind: 'samples',
    query: 'SYNTH1',
    name: 'qc.json',
    variant_id: objects.variant,
    path: `${MARK}_R1.fq.gz`,
    idempotency_key: randomUUID(),
  }[name];
  if (schema.enum) return schema.enum.includes(known) ? known : schema.enum[0];
  if (schema.anyOf ?? schema.oneOf) return example((schema.anyOf ?? schema.oneOf)[0], name);
  if (schema.type === 'object')
    return Object.fromEntries(
      (schema.required ?? []).map((key) => [key, example(schema.properties[key], key)]),
    );
  if (schema.type === 'array') return [example(schema.items, name)];
  if (schema.type === 'string')
    return schema.const ?? known ?? (schema.format === 'email' ? 'someone@example.org' : 'an example');
  return schema.type === 'boolean' ? true : 1;
}

const inputFor = (endpoint) => ({
  ...example(z.toJSONSchema(endpoint.input, { io: 'input' })),
  ...victimFields(endpoint),
});

async function send(endpoint, input, token) {
  const { path, json } = encodeRequest(endpoint, input);
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(json && { 'content-type': 'application/json' }),
  };
  const response = await fetch(server.url + path, { method: endpoint.method, headers, body: json });
  return { status: response.status, text: await response.text() };
}

const ENDPOINTS = allEndpoints().map(({ group, name, endpoint }) => ({
  ...endpoint,
  label: `${group}.${name}`,
}));

describe('roles', () => {
  it.each([null, ...ALL])(
    'as %s, each endpoint is open or closed as the specification says',
    async (role) => {
      const wrong = [];
      for (const endpoint of ENDPOINTS) {
        // Ids that name nothing, and no body: only the access rule is at stake.
        const input = Object.fromEntries(
          [...endpoint.path.matchAll(/{(\w+)}/g)].map(([, name]) => [name, 999_999]),
        );
        const client =
          role && (endpoint.label === 'accounts.logout' ? await server.user(role) : strangers[role]);
        const { status } = await send(endpoint, input, client?.token);
        const roles = rolesFor(endpoint);
        const expected =
          roles === 'anyone' || roles.includes(role)
            ? 'open'
            : role || endpoint.access === 'signed'
              ? 403
              : 401;
        const actual = [401, 403].includes(status) || status >= 500 ? status : 'open';
        if (actual !== expected) wrong.push(`${endpoint.label}: ${actual}, not ${expected}`);
      }
      expect(wrong).toEqual([]);
    },
  );
});

describe("another person's data", () => {
  const stateOf = async ({ api }) => [
    await api.projects.list(),
    await api.mutationDatabases.list(),
    await api.geneLists.list(),
    await api.presets.list(),
    await api.samples.list(),
    await api.trash.list({ kind: 'samples' }),
    await api.files.list(),
    await api.apiTokens.list(),
    await api.storages.list(),
    (await api.exports.list()).count,
    await api.variants.list({ sample_id: objects.sample }),
  ];

  it.each(['user', 'expert', 'support'])('is not found, counted or changed by a %s', async (role) => {
    const before = await stateOf(victim);
    const leaks = [];
    const reachable = ENDPOINTS.filter(
      (endpoint) => rolesFor(endpoint).includes(role) && rolesFor(endpoint) !== 'anyone',
    );
    for (const endpoint of reachable) {
      const isAimed = Object.keys(victimFields(endpoint)).length > 0;
      if (!isAimed && endpoint.method !== 'GET') continue;
      const input = inputFor(endpoint);
      expect(endpoint.input.safeParse(input).error, endpoint.label).toBeUndefined();
      const { status, text } = await send(endpoint, input, strangers[role].token);
      const isRefused =
        status === 404 ||
        /"(ok":false|detail":"[^"]*не найден|count":0)/.test(text) ||
        (status === 400 && /не найден/.test(text));
      if (text.includes(MARK) || status >= 500 || (isAimed && !isRefused))
        leaks.push(`${endpoint.label}: ${status} ${text.slice(0, 150)}`);
    }
    expect(leaks).toEqual([]);
    expect(await stateOf(victim)).toEqual(before);

    const { api } = strangers[role];
    const lists = [
      api.projects.list(),
      api.samples.list(),
      api.files.list(),
      api.exports.list(),
      api.trash.list({ kind: 'samples' }),
    ];
    expect((await Promise.all(lists)).map(({ count }) => count)).toEqual([0, 0, 0, 0, 0]);
  });

  it('is found by those same calls when its owner makes them', async () => {
    const aimed = ENDPOINTS.filter(
      (endpoint) =>
        endpoint.method === 'GET' &&
        rolesFor(endpoint) === ALL &&
        Object.keys(victimFields(endpoint)).length > 0,
    );
    const statuses = await Promise.all(
      aimed.map(async (endpoint) => (await send(endpoint, inputFor(endpoint), victim.token)).status),
    );
    // An imported VCF has no coverage, and an example is no variant's name.
    expect(statuses.filter((status) => status === 200).length).toBeGreaterThan(aimed.length / 2);
  });

  it('is open to an administrator, to an expert of its organization, and to whom it is shared with', async () => {
    const canOpen = ({ api }) =>
      api.variants.download({ sample_id: objects.sample }).then(
        ({ body }) => toText(body).then(Boolean),
        () => false,
      );
    const { user, support, admin } = strangers;
    expect([await canOpen(admin), await canOpen(colleague), await canOpen(user)]).toEqual([
      true,
      true,
      false,
    ]);
    const emails = [user.email, support.email, 'unregistered@example.org'].sort();
    expect((await victim.api.projects.share({ id: objects.project, emails })).shared_with).toEqual(emails);
    expect([await canOpen(user), await canOpen(support)]).toEqual([true, false]);
    await expect(user.api.trash.deleteProject({ id: objects.project })).rejects.toThrow(
      "Only the project's owner",
    );

    await support.loginAs(victim.id);
    expect(await canOpen(support)).toBe(true);
    const { results } = await admin.api.audit.list({
      sample_id: objects.sample,
      action: ['exported'],
      user_id: support.id,
    });
    expect(results).toMatchObject([{ user: { id: victim.id }, acting_user: { id: support.id } }]);
  });

  it('does not count in the frequencies of a project that cannot see it, nor lend its files', async () => {
    const { expert } = strangers;
    const project = await expert.api.projects.create({ name: 'Own' });
    await expect(
      expert.api.samples.create({ project_id: project.id, name: 'x', imported: { file_id: objects.file } }),
    ).rejects.toThrow('was not found');
    const sample = await analyse(expert, await importedSample(expert, project, 'own', 2));
    const { results } = await expert.api.variants.list({ sample_id: sample.id, calc_project_freq: true });
    expect(new Set(results.map(({ project_freq }) => project_freq))).toEqual(new Set([1]));
  });
});

describe('a token with limits', () => {
  const tokenOf = async (owner, limits) =>
    (await owner.api.apiTokens.create({ name: 'LIMS', ...limits })).token;

  /** What each action opens, written apart from the contract. */
  const SAMPLE = 'samples/samples/{id}';
  const OPENS = {
    read_samples: `GET (users/me|setups/settings|projects/projects(/{id})?|panels/panels/{id}|samples/(samples|work)|${SAMPLE}(/work)?)|POST (users/logout|jobs/watch)`,
    write_samples: `POST (samples/(check|samples|import|import/preview|import/start)|files/(check-space|attachments|s3/.*)|projects/projects/{id}/pedigree)|PATCH ${SAMPLE}|GET jobs/jobs/{id}/progress`,
    analyse: `POST (billing/quote|${SAMPLE}/(analyze|reannotate)|samples/samples/(bulk-analyze|call-copy-number)|jobs/jobs/{id}/cancel)|GET ${SAMPLE}/log`,
    read_results: `GET (${SAMPLE}/(qc|results/{name}|coverage/.*|report)|samples/variants-ch(/statistics|/download)?|projects/projects/{id}/identity)`,
    read_reports: `GET (reports/(signed|schema|clinvar)|${SAMPLE}/report(/versions|/content|/fhir|/phenopacket)?)`,
    plan_work: `GET samples/work/assignees|PATCH ${SAMPLE}/work|POST samples/samples/bulk-work`,
  };
  const needingLogin = ENDPOINTS.filter(({ access }) => access !== 'public' && access !== 'signed');

  it.each(TOKEN_ACTIONS)(
    "with %s reaches those calls and no other, though it is an administrator's",
    async (action) => {
      const token = await tokenOf(strangers.admin, { actions: [action] });
      const pattern = new RegExp(`^(${OPENS.read_samples}|${OPENS[action]})/$`);
      const wrong = [];
      for (const endpoint of needingLogin.filter(({ label }) => label !== 'accounts.logout')) {
        const input = Object.fromEntries(pathFields(endpoint).map((name) => [name, 999_999]));
        const { status } = await send(endpoint, input, token);
        if ((status !== 403) !== pattern.test(`${endpoint.method} ${endpoint.path}`))
          wrong.push(`${endpoint.label}: ${status}`);
      }
      expect(wrong).toEqual([]);
    },
  );

  it.each(['its owner', 'an administrator'])(
    'shows nothing of another project that %s sees',
    async (whose) => {
      const owner = whose === 'its owner' ? victim : strangers.admin;
      const project = await owner.api.projects.create({ name: 'For the LIMS' });
      const token = await tokenOf(owner, { actions: [...TOKEN_ACTIONS], project_ids: [project.id] });
      const leaks = [];
      for (const endpoint of needingLogin) {
        const isAimed = Object.keys(victimFields(endpoint)).length > 0;
        if (!isAimed && endpoint.method !== 'GET') continue;
        const aimed = inputFor(endpoint);
        // A list is also asked with no project or sample named.
        for (const input of endpoint.method === 'GET' && pathFields(endpoint).length === 0
          ? [aimed, {}]
          : [aimed]) {
          const { status, text } = await send(endpoint, input, token);
          const isRefused = [403, 404].includes(status) || /"ok":false|"count":0|не найден/.test(text);
          if (text.includes(MARK) || status >= 500 || (isAimed && input === aimed && !isRefused))
            leaks.push(`${endpoint.label}: ${status} ${text.slice(0, 150)}`);
        }
      }
      expect(leaks).toEqual([]);
    },
  );

  it("takes a sample from its file to its variants, and cannot borrow its owner's other files", async () => {
    const project = await victim.api.projects.create({ name: 'Intake' });
    const limits = { actions: ['write_samples', 'analyse', 'read_results'], project_ids: [project.id] };
    const lims = server.client({ token: await tokenOf(victim, limits) });
    const { id } = await analyse(lims, await importedSample(lims, project, 'sent'));
    expect((await lims.api.variants.list({ sample_id: id })).count).toBeGreaterThan(0);

    const borrowed = { project_id: project.id, name: 'x', imported: { file_id: objects.file } };
    await expect(lims.api.samples.create(borrowed)).rejects.toThrow('was not found');
    await expect(
      lims.api.sampleImport.preview({ project_id: project.id, file: objects.table }),
    ).rejects.toThrow('was not found');
    const upload = { object_key: 'a_R1.fq.gz', size: 1, fingerprint: 'the same file' };
    expect((await lims.api.uploads.start(upload)).file.id).not.toBe(
      (await victim.api.uploads.start(upload)).file.id,
    );
  });

  it('can neither sign nor make a token, and is limited to no project that its owner does not see', async () => {
    const { api } = server.client({ token: await tokenOf(victim, { actions: [...TOKEN_ACTIONS] }) });
    await expect(api.apiTokens.create({ name: 'wider' })).rejects.toThrow(
      'not allowed to do that (apiTokens.create)',
    );
    await expect(api.reports.close({ id: objects.sample, status: 'negative' })).rejects.toMatchObject({
      status: 403,
    });
    const project_ids = [objects.project];
    await expect(tokenOf(victim, { project_ids })).rejects.toThrow('actions');
    await expect(tokenOf(strangers.expert, { project_ids, actions: ['read_samples'] })).rejects.toThrow(
      'was not found',
    );
  });
});
