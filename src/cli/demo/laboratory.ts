// The demo's people, prices and panel: what an administrator sets up before the first sample.
import { basename } from 'node:path';
import type { User } from '../../core/contract/accounts.js';
import type { Page } from '../../core/contract/common.js';
import type { Role } from '../../core/contract/endpoint.js';
import type { Panel } from '../../core/contract/panels.js';
import { fileBytes } from '../../core/node/files.js';
import type { Api } from '../../core/sdk/client.js';
import { allPages } from '../../core/sdk/lookups.js';
import { toBlob } from '../../core/sdk/transport.js';

export const DEMO_EMAILS = {
  user: 'demo@example.org',
  expert: 'demo-expert@example.org',
  support: 'demo-support@example.org',
  admin: 'demo-admin@example.org',
} as const satisfies Record<Role, string>;

/** The further accounts of `--real-size`. With the five others they fill more than a page. */
export const COLLEAGUE_EMAILS = Array.from(
  { length: 22 },
  (_, index) => `demo-colleague-${index + 1}@example.org`,
);

const ORGANIZATION = 'Synthetic laboratory';
const PANEL = 'Synthetic panel';
const TARIFFS = [
  { name: 'Synthetic: panel', max_size: 2, price: 900 },
  { name: 'Synthetic: exome', max_size: 15, price: 2500, excess_size_price: 100 },
];

/** The listed item of this name, or else a new one, so that a start that was cut short can be repeated. */
export async function ensureNamed<Item extends { name: string }>(
  name: string,
  list: (query: { search: string }) => Promise<Page<Item>>,
  create: (name: string) => Promise<Item>,
): Promise<Item> {
  return (await list({ search: name })).results.find((item) => item.name === name) ?? create(name);
}

/**
 * A server that has people of its own gets no tariff, which would charge them, and no demo staff, who could see
 * their patients. The home's owner gets a full discount, so that `varya run` stays free.
 */
export async function seedAccounts(api: Api, password: string): Promise<User[]> {
  const owner = await api.accounts.me();
  const existing = await allPages(api.users.list);
  const isDemo = ({ email }: User) =>
    Object.values<string>(DEMO_EMAILS).includes(email) || COLLEAGUE_EMAILS.includes(email);
  const isInUse = existing.some((user) => user.id !== owner.id && !isDemo(user));
  const organization = await ensureNamed(ORGANIZATION, api.organizations.list, (name) =>
    api.organizations.create({ name }),
  );
  const roles: Role[] = isInUse ? ['user', 'expert'] : ['user', 'expert', 'support', 'admin'];
  const accounts = await Promise.all(
    roles.map(async (role) => {
      const email = DEMO_EMAILS[role];
      const profile = { role, first_name: 'Demo', last_name: role, organization: organization.id };
      return (
        existing.find((user) => user.email === email) ?? api.users.create({ ...profile, email, password })
      );
    }),
  );
  if (!isInUse && (await api.tariffs.list()).count === 0) {
    await api.users.update({ id: owner.id, discount: 100 });
    for (const tariff of TARIFFS) await api.tariffs.create(tariff);
  }
  for (const { id } of accounts)
    await api.billing.topUp({
      id,
      amount: 50_000,
      comment: 'Synthetic money',
      idempotency_key: `demo-top-up-${id}`,
    });
  return accounts;
}

export function seedPanel(api: Api, bed: string): Promise<Panel> {
  return ensureNamed(PANEL, api.panels.list, async (name) => {
    const file = await fileBytes(bed);
    return api.panels.create({
      name,
      slug: 'synthetic-demo',
      BEDFile: (await api.files.attach({ name: 'synthetic-panel.bed', kind: 'bed' }, { file })).id,
      mutation_types: ['germ', 'somat'],
      research_type: 'Synthetic data: not a patient',
      ai: true,
      mean_dp: 30,
      percent_duplication: 25,
      on_target_reads: 40,
    });
  });
}

export function seedTumourPanel(api: Api, bed: string): Promise<Panel> {
  return ensureNamed('Synthetic tumour panel', api.panels.list, async (name) => {
    const file = await fileBytes(bed);
    return api.panels.create({
      name,
      slug: 'synthetic-demo-tumour',
      BEDFile: (await api.files.attach({ name: basename(bed), kind: 'bed' }, { file })).id,
      mutation_types: ['somat', 'germ'],
      research_type: 'Synthetic data: not a patient',
      // Three genes can show none of them.
      biomarkers: [],
    });
  });
}

export async function seedTemplate(api: Api): Promise<void> {
  await ensureNamed('Synthetic template', api.reportTemplates.list, async (name) => {
    const file = await toBlob((await api.reportTemplates.starter()).body);
    const { id } = await api.files.attach({ name: 'synthetic.docx', kind: 'template' }, { file });
    return api.reportTemplates.create({ name, type_vc: 'germ', file: id, default: false });
  });
}
