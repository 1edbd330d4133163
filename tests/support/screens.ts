const ALL = ['user', 'expert', 'support', 'admin'];
const EXPERTS = ['expert', 'admin'];
const STAFF = ['support', 'admin'];

/** Every screen on the demo's data: its name, its address, and the roles that may open it. */
export function screensOf({ projectId, childId, tumourId, variantId, databaseId, userId }) {
  const samples = `/projects/${projectId}/samples`;
  const child = `${samples}/${childId}`;
  const variant = `${child}/variants/${encodeURIComponent(variantId)}`;
  const administration = [
    ...['users', 'organizations', 'panels', 'report-templates'],
    ...['plan-rates', 'validation', 'references'],
  ];
  return [
    ['projects', '/projects'],
    ['trash', '/projects/trash'],
    ['samples', samples],
    ['samples-qc', `${samples}?view=qc`],
    ['samples-screening', `${samples}?view=screening`],
    ['cluster', `${samples}/table-mode`, EXPERTS],
    ['cluster-variant', `${samples}/table-mode/${childId}/${encodeURIComponent(variantId)}`, EXPERTS],
    ['quality', `${child}/quality`],
    ...['schema', 'table', 'barchart', 'log'].map((tab) => [`coverage-${tab}`, `${child}/coverage/${tab}`]),
    ['report', `${child}/report`],
    ['variants', `${child}/variants`],
    ...['trio', 'rank', 'statistics'].map((view) => [`variants-${view}`, `${child}/variants?view=${view}`]),
    ['variants-somatic', `${samples}/${tumourId}/variants`],
    ['variant', variant],
    ['variant-reads', `${variant}/igv`],
    ['variant-others', `${variant}/search-in-other-samples`],
    ['expert-samples', '/samples', EXPERTS],
    ['search', `/search?query=${encodeURIComponent(variantId)}`, EXPERTS],
    ['alerts', '/alerts'],
    ['databases', '/mutations-base'],
    ['mutations', `/mutations-base/${databaseId}`],
    ...['phenotypes', 'gene-lists'].map((name) => [name, `/projects/${name}`]),
    ...['list', 'exports', 'storages'].map((name) => [`files-${name}`, `/files/${name}`]),
    ['billing', '/billing'],
    ['account', '/account'],
    ...administration.map((name) => [name, `/administration/${name}`, STAFF]),
    ['operations', `/administration/users/${userId}/operations`, STAFF],
    ['audit', '/administration/audit', ['admin']],
  ].map(([name, path, roles = ALL]) => ({ name, path, roles }));
}
