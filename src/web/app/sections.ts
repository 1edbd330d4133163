import { ADMINS, EVERYONE, EXPERTS, STAFF, type Role } from '../../core/contract/endpoint.js';

export interface Tab {
  path: string;
  /** Labelled by `web:menu.<name>`. */
  name: string;
  roles?: readonly Role[];
}

/** An item of the top menu. It leads to its first tab, and is highlighted on any path that begins as one of them does. */
export interface Section {
  name: string;
  roles: readonly Role[];
  tabs: [Tab, ...Tab[]];
}

const section = (name: string, roles: readonly Role[], first: Tab, ...more: Tab[]): Section => ({
  name,
  roles,
  tabs: [first, ...more],
});
const alone = (name: string, path: string, roles: readonly Role[] = EVERYONE) =>
  section(name, roles, { name, path });
const administration = (name: string, path: string, roles?: readonly Role[]): Tab => ({
  name,
  path: `/administration/${path}`,
  roles,
});

export const SECTIONS: Section[] = [
  section(
    'projects',
    EVERYONE,
    { name: 'projects', path: '/projects' },
    { name: 'mine', path: '/projects/mine' },
    { name: 'work', path: '/projects/work' },
    { name: 'signedReports', path: '/projects/reports' },
    { name: 'trash', path: '/projects/trash' },
  ),
  alone('expertSamples', '/samples', EXPERTS),
  alone('search', '/search', EXPERTS),
  alone('alerts', '/alerts'),
  alone('mutations', '/mutations-base'),
  section(
    'phenotypes',
    EVERYONE,
    { name: 'phenotypes', path: '/projects/phenotypes' },
    { name: 'geneLists', path: '/projects/gene-lists' },
  ),
  section(
    'files',
    EVERYONE,
    { name: 'files', path: '/files/list' },
    { name: 'exports', path: '/files/exports' },
    { name: 'storages', path: '/files/storages' },
    { name: 'disk', path: '/files/disk' },
  ),
  alone('billing', '/billing'),
  section(
    'administration',
    STAFF,
    administration('users', 'users'),
    administration('organizations', 'organizations'),
    administration('panels', 'panels'),
    administration('templates', 'report-templates'),
    administration('tariffs', 'plan-rates'),
    administration('validation', 'validation'),
    administration('references', 'references'),
    administration('webhooks', 'webhooks', ADMINS),
    administration('audit', 'audit', ADMINS),
    administration('start', 'start', ADMINS),
  ),
];

/** The tab with the longest path that this one begins with. */
export function placeOf(pathname: string): { section: Section; tab: Tab } | undefined {
  return SECTIONS.flatMap((each) => each.tabs.map((tab) => ({ section: each, tab })))
    .filter(({ tab }) => `${pathname}/`.startsWith(`${tab.path}/`))
    .sort((a, b) => b.tab.path.length - a.tab.path.length)[0];
}

export function mayOpen(pathname: string, role: Role): boolean {
  const place = placeOf(pathname);
  const isTableMode = /\/samples\/table-mode(\/|$)/.test(pathname);
  const roles: readonly Role[] = isTableMode
    ? EXPERTS
    : (place?.tab.roles ?? place?.section.roles ?? EVERYONE);
  return roles.includes(role);
}
