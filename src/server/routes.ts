import type { Contract } from '../core/contract/index.js';
import { userRoutes } from './accounts/administration.js';
import { apiTokenRoutes } from './accounts/api-tokens.js';
import { organizationRoutes } from './accounts/organizations.js';
import { registrationRoutes } from './accounts/registration.js';
import { accountRoutes } from './accounts/routes.js';
import { alertRoutes } from './alerts/routes.js';
import { analysisRoutes } from './analyses/routes.js';
import { annotationRoutes } from './annotation/routes.js';
import { auditRoutes } from './audit/routes.js';
import { billingRoutes } from './billing/routes.js';
import { tariffRoutes } from './billing/tariffs.js';
import { browserRoutes } from './browser/routes.js';
import { classificationRoutes } from './classification/routes.js';
import { cohortRoutes } from './cohort/routes.js';
import { searchRoutes } from './cohort/search.js';
import { coverageRoutes } from './coverage/routes.js';
import { exportRoutes } from './exports/routes.js';
import { familyRoutes } from './families/routes.js';
import { fileRoutes } from './files/routes.js';
import { uploadRoutes } from './files/uploads.js';
import { geneListRoutes } from './gene-lists/routes.js';
import type { Handlers } from './http/handler.js';
import { identityRoutes } from './identity/routes.js';
import { interpretationRoutes } from './interpretation/routes.js';
import { jobRoutes } from './jobs/routes.js';
import { mutationDatabaseRoutes } from './mutations/databases.js';
import { hgmdRoutes } from './mutations/hgmd.js';
import { mutationRoutes } from './mutations/routes.js';
import { panelRoutes } from './panels/routes.js';
import { phenotypeRoutes } from './phenotypes/routes.js';
import { presetRoutes } from './presets/routes.js';
import { pileupRoutes } from './pileup/routes.js';
import { projectRoutes } from './projects/routes.js';
import { referenceRoutes } from './references/routes.js';
import { reportRoutes } from './reports/routes.js';
import { reportTemplateRoutes } from './reports/templates.js';
import { sampleImportRoutes } from './samples/import-routes.js';
import { sampleRoutes } from './samples/routes.js';
import { storageRoutes } from './storages/routes.js';
import { localRoutes, setupRoutes, systemRoutes } from './system/routes.js';
import { trashRoutes } from './trash/routes.js';
import { validationRoutes } from './validations/routes.js';
import { variantRoutes } from './variants/routes.js';

/** An endpoint of the contract with no handler here does not compile. */
export const ROUTES: { [Group in keyof Contract]: Handlers<Contract[Group]> } = {
  accounts: accountRoutes,
  alerts: alertRoutes,
  analyses: analysisRoutes,
  annotation: annotationRoutes,
  apiTokens: apiTokenRoutes,
  audit: auditRoutes,
  billing: billingRoutes,
  browser: browserRoutes,
  classification: classificationRoutes,
  cohort: cohortRoutes,
  coverage: coverageRoutes,
  exports: exportRoutes,
  families: familyRoutes,
  files: fileRoutes,
  geneLists: geneListRoutes,
  hgmd: hgmdRoutes,
  identity: identityRoutes,
  interpretation: interpretationRoutes,
  jobs: jobRoutes,
  local: localRoutes,
  mutationDatabases: mutationDatabaseRoutes,
  mutations: mutationRoutes,
  organizations: organizationRoutes,
  panels: panelRoutes,
  phenotypes: phenotypeRoutes,
  presets: presetRoutes,
  pileup: pileupRoutes,
  projects: projectRoutes,
  references: referenceRoutes,
  registration: registrationRoutes,
  reports: reportRoutes,
  reportTemplates: reportTemplateRoutes,
  sampleImport: sampleImportRoutes,
  samples: sampleRoutes,
  search: searchRoutes,
  setups: setupRoutes,
  storages: storageRoutes,
  system: systemRoutes,
  tariffs: tariffRoutes,
  trash: trashRoutes,
  uploads: uploadRoutes,
  users: userRoutes,
  validations: validationRoutes,
  variants: variantRoutes,
};
