import { matchPath } from 'react-router-dom';
import { PATHS } from '../../src/web/app/paths.js';
import { mayOpen } from '../../src/web/app/sections.js';

const ALL = ['user', 'expert', 'support', 'admin'];
const EXPERTS = ['expert', 'admin'];
const STAFF = ['support', 'admin'];

/** Every screen on the demo's data: its name, its address, and the roles that may open it. A route that is not named here is visited too. */
export function screensOf({
  projectId,
  childId,
  tumourId,
  variantId,
  somaticId = variantId,
  databaseId,
  userId,
  large = undefined,
}) {
  const samples = `/projects/${projectId}/samples`;
  const child = `${samples}/${childId}`;
  const variant = `${child}/variants/${encodeURIComponent(variantId)}`;
  // The demo of real size has the long lists, and the small one the reads.
  const many = large ? `/projects/${large.project.id}/samples` : samples;
  const exome = large ? `${many}/${large.trio.child.id}` : child;
  const common = encodeURIComponent(large?.shared.id ?? variantId);
  const administration = [
    ...['users', 'organizations', 'panels', 'report-templates'],
    ...['plan-rates', 'validation', 'references'],
  ];
  const named = [
    ['projects', '/projects'],
    ...['mine', 'work'].map((name) => [name, `/projects/${name}`]),
    ['signed-reports', '/projects/reports'],
    ['trash', '/projects/trash'],
    ['samples', many],
    ['samples-qc', `${many}?view=qc`],
    ['samples-screening', `${many}?view=screening`],
    ['cluster', `${samples}/table-mode`, EXPERTS],
    ['cluster-variant', `${samples}/table-mode/${childId}/${encodeURIComponent(variantId)}`, EXPERTS],
    ['quality', `${child}/quality`],
    ...['schema', 'table', 'barchart', 'log'].map((tab) => [`coverage-${tab}`, `${child}/coverage/${tab}`]),
    ['family', `${child}/family`],
    ['report', `${child}/report`],
    ['variants', `${exome}/variants`],
    ...['trio', 'rank', 'statistics'].map((view) => [`variants-${view}`, `${exome}/variants?view=${view}`]),
    ['variants-somatic', `${samples}/${tumourId}/variants`],
    ['series', `${samples}/${tumourId}/series`],
    ['variant', variant],
    ['variant-somatic', `${samples}/${tumourId}/variants/${encodeURIComponent(somaticId)}`],
    ['variant-reads', `${variant}/igv`],
    ['variant-others', `${exome}/variants/${common}/search-in-other-samples`],
    ['expert-samples', '/samples', EXPERTS],
    ['search', `/search?query=${common}`, EXPERTS],
    ['alerts', '/alerts'],
    ['databases', '/mutations-base'],
    ['mutations', `/mutations-base/${large?.database.id ?? databaseId}`],
    ...['phenotypes', 'gene-lists'].map((name) => [name, `/projects/${name}`]),
    ...['list', 'exports', 'storages', 'disk'].map((name) => [`files-${name}`, `/files/${name}`]),
    ['billing', '/billing'],
    ['account', '/account'],
    ...administration.map((name) => [name, `/administration/${name}`, STAFF]),
    ['operations', `/administration/users/${userId}/operations`, STAFF],
    ['webhooks', '/administration/webhooks', ['admin']],
    ['audit', '/administration/audit', ['admin']],
  ].map(([name, path, roles = ALL]) => ({ name, path, roles }));
  const ids = { projectId, sampleId: childId, variantId, setId: databaseId, userId };
  const others = Object.entries(PATHS)
    .filter(([route]) => !named.some(({ path }) => matchPath(route, path.split('?')[0])))
    .map(([route, name]) => {
      const path = route.replace(/\/:\w+\?/g, '').replace(/:(\w+)/g, (_, id) => encodeURIComponent(ids[id]));
      return { name, path, roles: ALL.filter((role) => mayOpen(path, role)) };
    });
  return [...named, ...others];
}

/** The screens of a `realSizeServer()`, whose two projects are first shared with the expert and with support. */
export async function screensOfRealSize(server) {
  const { project, samples, emails } = server.demo;
  const { api } = await server.as('user');
  for (const { id } of [project, server.large.project])
    await api.projects.share({ id, emails: [emails.expert, emails.support] });
  const { results } = await api.variants.list({ sample_id: samples.child.id, filter: 'impact = HIGH' });
  const somatic = await api.variants.list({ sample_id: samples.tumour.id, filter: 'xMD_relevance = 1' });
  return screensOf({
    somaticId: somatic.results[0].id,
    projectId: project.id,
    childId: samples.child.id,
    tumourId: samples.tumour.id,
    variantId: results[0].id,
    databaseId: project.categories[0].id,
    userId: project.owner.id,
    large: server.large,
  });
}
