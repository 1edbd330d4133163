import { accounts, registration, apiTokens } from './accounts.js';
import { advice } from './advice.js';
import { alerts } from './alerts.js';
import { annotation } from './annotation.js';
import { audit } from './audit.js';
import { billing, tariffs } from './billing.js';
import { browser } from './browser.js';
import { cascade } from './cascade.js';
import { classification } from './classification.js';
import { cohort, search } from './cohort.js';
import { disk } from './disk.js';
import type { Endpoint, EndpointGroup } from './endpoint.js';
import { coverage } from './coverage.js';
import { exchange } from './exchange.js';
import { exportJobs } from './exports.js';
import { families } from './families.js';
import { geneLists } from './gene-lists.js';
import { files, uploads } from './files.js';
import { identity } from './identity.js';
import { interpretation } from './interpretation.js';
import { jobs } from './jobs.js';
import { hgmd, mutationDatabases, mutations } from './mutations.js';
import { oldCases } from './old-cases.js';
import { panelDesign } from './panel-design.js';
import { panels } from './panels.js';
import { phenotypes } from './phenotypes.js';
import { presets } from './presets.js';
import { pileup } from './pileup.js';
import { projects } from './projects.js';
import { references } from './references.js';
import { reports, reportTemplates } from './reports.js';
import { ruleSets } from './rule-sets.js';
import { sampleImport } from './sample-import.js';
import { analyses, samples } from './samples.js';
import { series } from './series.js';
import { singleSignOn } from './single-sign-on.js';
import { start } from './start.js';
import { storages } from './storages.js';
import { local, setups, system } from './system.js';
import { trash } from './trash.js';
import { users, organizations } from './users.js';
import { validations } from './validations.js';
import { variants } from './variants.js';
import { webhooks } from './webhooks.js';
import { work } from './work.js';

/** The whole API. `contract.projects.list` is `client.api.projects.list` in the SDK. */
export const contract = {
  accounts,
  advice,
  alerts,
  analyses,
  annotation,
  apiTokens,
  audit,
  billing,
  browser,
  cascade,
  classification,
  cohort,
  coverage,
  disk,
  exchange,
  exports: exportJobs,
  families,
  files,
  geneLists,
  hgmd,
  identity,
  interpretation,
  jobs,
  local,
  mutationDatabases,
  mutations,
  organizations,
  panelDesign,
  panels,
  phenotypes,
  presets,
  ruleSets,
  pileup,
  projects,
  references,
  registration,
  reports,
  reportTemplates,
  sampleImport,
  oldCases,
  samples,
  search,
  series,
  setups,
  singleSignOn,
  start,
  storages,
  system,
  tariffs,
  trash,
  uploads,
  users,
  validations,
  variants,
  webhooks,
  work,
} as const satisfies Record<string, EndpointGroup>;

export type Contract = typeof contract;

export function allEndpoints(): { group: string; name: string; endpoint: Endpoint }[] {
  return Object.entries<EndpointGroup>(contract).flatMap(([group, endpoints]) =>
    Object.entries(endpoints).map(([name, endpoint]) => ({ group, name, endpoint })),
  );
}
