import type { Contract } from '../core/contract/index.js';
import { userRoutes } from './laboratory/accounts/administration.js';
import { apiTokenRoutes } from './laboratory/accounts/api-tokens.js';
import { organizationRoutes } from './laboratory/accounts/organizations.js';
import { registrationRoutes } from './laboratory/accounts/registration.js';
import { accountRoutes } from './laboratory/accounts/routes.js';
import { alertRoutes } from './reporting/alerts/routes.js';
import { analysisRoutes } from './results/analyses/routes.js';
import { annotationRoutes } from './results/annotation/routes.js';
import { auditRoutes } from './platform/audit/routes.js';
import { billingRoutes } from './laboratory/billing/routes.js';
import { tariffRoutes } from './laboratory/billing/tariffs.js';
import { browserRoutes } from './results/browser/routes.js';
import { classificationRoutes } from './review/classification/routes.js';
import { cohortRoutes } from './review/cohort/routes.js';
import { searchRoutes } from './review/cohort/search.js';
import { coverageRoutes } from './results/coverage/routes.js';
import { exportRoutes } from './integrations/exports/routes.js';
import { familyRoutes } from './review/families/routes.js';
import { fileRoutes } from './laboratory/files/routes.js';
import { uploadRoutes } from './laboratory/files/uploads.js';
import { geneListRoutes } from './review/gene-lists/routes.js';
import type { Handlers } from './platform/http/handler.js';
import { identityRoutes } from './results/identity/routes.js';
import { interpretationRoutes } from './review/interpretation/routes.js';
import { jobRoutes } from './platform/jobs/routes.js';
import { mutationDatabaseRoutes } from './review/mutations/databases.js';
import { hgmdRoutes } from './review/mutations/hgmd.js';
import { mutationRoutes } from './review/mutations/routes.js';
import { panelRoutes } from './laboratory/panels/routes.js';
import { phenotypeRoutes } from './review/phenotypes/routes.js';
import { presetRoutes } from './review/presets/routes.js';
import { pileupRoutes } from './results/pileup/routes.js';
import { projectRoutes } from './laboratory/projects/routes.js';
import { referenceRoutes } from './laboratory/references/routes.js';
import { reportRoutes } from './reporting/reports/routes.js';
import { reportTemplateRoutes } from './reporting/reports/templates.js';
import { sampleImportRoutes } from './laboratory/samples/import-routes.js';
import { sampleRoutes } from './laboratory/samples/routes.js';
import { storageRoutes } from './laboratory/storages/routes.js';
import { localRoutes, setupRoutes, systemRoutes } from './integrations/system/routes.js';
import { trashRoutes } from './integrations/trash/routes.js';
import { validationRoutes } from './results/validations/routes.js';
import { variantRoutes } from './results/variants/routes.js';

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
