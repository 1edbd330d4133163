// Enough rows in the smaller lists for each to have a second page.
import type { Page } from '../../../core/contract/common.js';
import type { Project } from '../../../core/contract/projects.js';
import type { TrashKind } from '../../../core/contract/trash.js';
import { DEMO_REFERENCE } from '../../../core/analysis/reference.js';
import { fileBytes } from '../../../core/node/files.js';
import type { Api } from '../../../core/sdk/client.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { toBlob } from '../../../core/sdk/transport.js';
import { COLLEAGUE_EMAILS } from '../laboratory.js';
import type { SeededDemo } from '../seed.js';

/** A table's smallest page has 25. */
const ROWS = 30;

type List<Item> = (page: { page: number; page_size: number }) => Promise<Page<Item>>;

const numbered = (label: string) =>
  Array.from({ length: ROWS }, (_, index) => `Synthetic ${label} ${String(index + 1).padStart(2, '0')}`);

/** Creates those of the numbered names that the list lacks. */
async function fill(
  label: string,
  list: List<{ name: string }>,
  create: (name: string, number: number) => Promise<unknown>,
): Promise<void> {
  const present = new Set((await allPages(list)).map(({ name }) => name));
  for (const [index, name] of numbered(label).entries())
    if (!present.has(name)) await create(name, index + 1);
}

async function fillTrash(
  api: Api,
  kind: TrashKind,
  list: List<{ id: number; name: string }>,
  create: (name: string) => Promise<unknown>,
): Promise<void> {
  const names = numbered('mistake');
  const deleted = new Set(
    (await allPages((page) => api.trash.list({ ...page, kind }))).map(({ name }) => name),
  );
  await fill('mistake', list, async (name) => deleted.has(name) || create(name));
  const ids = (await allPages(list)).filter(({ name }) => names.includes(name)).map(({ id }) => id);
  if (ids.length > 0)
    await (kind === 'projects' ? api.trash.deleteProjects : api.trash.deleteSamples)({ ids });
}

/** As the demo's `user`. */
export async function fillUserLists(api: Api, project: Project): Promise<void> {
  const reference = { reference: DEMO_REFERENCE };
  const newProject = (name: string) => api.projects.create({ name, reference });
  await fill('project', api.projects.list, newProject);
  await fill('database', api.mutationDatabases.list, (name) =>
    api.mutationDatabases.create({ name, reference }),
  );
  await fill('gene list', api.geneLists.list, (name, number) =>
    api.geneLists.create({
      name,
      genes: Array.from({ length: 10 * number }, (_, index) => `SYNX${7 * index + number}`),
      project_id: project.id,
      public: true,
    }),
  );
  // Their secrets are thrown away, so nobody can use them.
  await fill(
    'token',
    () => api.apiTokens.list(),
    (name) => api.apiTokens.create({ name, lifetime_days: 365 }),
  );
  await fillTrash(api, 'projects', api.projects.list, newProject);
  await fillTrash(
    api,
    'samples',
    (page) => api.samples.list({ ...page, project_id: project.id, search: 'Synthetic mistake' }),
    (name) => api.samples.create({ project_id: project.id, name }),
  );
}

/** Of one sample each, which takes the least time. */
export async function fillExports(api: Api, sampleId: number): Promise<void> {
  for (let { count } = await api.exports.list(); count < ROWS; count++)
    await api.exports.create({ content: 'samples', sample_ids: [sampleId] });
}

export async function fillPackages(owner: Api, userId: number): Promise<void> {
  for (const [index, title] of numbered('package').entries())
    await owner.billing.grantProduct({
      id: userId,
      title,
      total: 1,
      idempotency_key: `demo-package-${userId}-${index}`,
    });
}

/** What every account of a server meets, and so only for one that has none but the demo's. */
export async function fillAdministration(owner: Api, demo: SeededDemo, bed: string): Promise<void> {
  await fill('clinic', owner.organizations.list, (name) => owner.organizations.create({ name }));
  const clinics = await allPages((page) => owner.organizations.list({ ...page, search: 'Synthetic clinic' }));
  const emails = new Set((await allPages(owner.users.list)).map(({ email }) => email));
  for (const [index, email] of COLLEAGUE_EMAILS.entries()) {
    if (emails.has(email)) continue;
    const profile = {
      first_name: 'Synthetic',
      last_name: `Colleague ${index + 1}`,
      organization: clinics[index]?.id,
    };
    // With no password, each would be sent a letter.
    await owner.users.create({ ...profile, email, password: demo.password });
  }
  // Above the bounds of the small demo's tariffs, so that its prices stay.
  await fill(
    'tariff',
    () => owner.tariffs.list(),
    (name, number) => owner.tariffs.create({ name, max_size: 15 + 5 * number, price: 2500 + 400 * number }),
  );
  const targets = await owner.files.attach(
    { name: 'synthetic-panel.bed', kind: 'bed' },
    { file: await fileBytes(bed) },
  );
  await fill('assay', owner.panels.list, (name, number) =>
    owner.panels.create({ name, slug: `synthetic-assay-${number}`, BEDFile: targets.id }),
  );
  const starter = await toBlob((await owner.reportTemplates.starter()).body);
  const template = await owner.files.attach({ name: 'synthetic.docx', kind: 'template' }, { file: starter });
  await fill('letterhead', owner.reportTemplates.list, (name) =>
    owner.reportTemplates.create({ name, type_vc: 'germ', file: template.id, default: false }),
  );
}
