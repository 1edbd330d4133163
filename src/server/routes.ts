import { diskRoutes } from './integrations/disk/routes.js';
import { exchangeRoutes } from './integrations/exchange/routes.js';
import { exportCase, exportRoutes } from './integrations/exports/routes.js';
import { startRoutes } from './integrations/start/routes.js';
import { localRoutes, setupRoutes, systemRoutes } from './integrations/system/routes.js';
import { trashRoutes } from './integrations/trash/routes.js';
import { webhookRoutes } from './integrations/webhooks/routes.js';
import { userRoutes } from './laboratory/accounts/routes.js';
import { apiTokenRoutes } from './laboratory/api-tokens/routes.js';
import { auditRoutes } from './laboratory/audit-log/routes.js';
import { billingRoutes, tariffRoutes } from './laboratory/billing/routes.js';
import { fileRoutes, uploadRoutes } from './laboratory/files/routes.js';
import { accountRoutes } from './laboratory/login/routes.js';
import { organizationRoutes } from './laboratory/organizations/routes.js';
import { panelRoutes } from './laboratory/panels/routes.js';
import { registrationRoutes } from './laboratory/registration/routes.js';
import { sampleImportRoutes } from './laboratory/sample-import/routes.js';
import { singleSignOnRoutes } from './laboratory/single-sign-on/routes.js';
import { storageRoutes } from './laboratory/storages/routes.js';
import { jobRoutes } from './laboratory/tasks/routes.js';
import type { Routes } from './platform/requests/handler.js';
import { alertRoutes } from './reporting/alerts/routes.js';
import { reportRoutes } from './reporting/reports/routes.js';
import { reportTemplateRoutes, adviceRoutes } from './reporting/templates/routes.js';
import { workRoutes } from './reporting/work/routes.js';
import { quote } from './results/analyses/quote.js';
import { analysisRoutes } from './results/analyses/routes.js';
import { annotationRoutes } from './results/annotation/routes.js';
import { browserRoutes } from './results/browser/routes.js';
import { copyNumberRoutes } from './results/copy-number/routes.js';
import { coverageRoutes } from './results/coverage/routes.js';
import { identityRoutes } from './results/identity/routes.js';
import { pileupRoutes } from './results/pileup/routes.js';
import { referenceDataRoutes } from './results/reference-data/routes.js';
import { sampleRoutes } from './results/sample-views/routes.js';
import { validationRoutes } from './results/validations/routes.js';
import { variantRoutes } from './results/variants/routes.js';
import { cascadeRoutes } from './review/cascade/routes.js';
import { classificationRoutes } from './review/classification/routes.js';
import { ruleSetRoutes } from './review/classification/rule-sets.js';
import { cohortRoutes, searchRoutes } from './review/cohort/routes.js';
import { decisionRoutes } from './review/decisions/routes.js';
import { familyRoutes } from './review/families/routes.js';
import { geneListRoutes } from './review/gene-lists/routes.js';
import { interpretationRoutes } from './review/interpretation/routes.js';
import { hgmdRoutes, mutationDatabaseRoutes, mutationRoutes } from './review/mutations/routes.js';
import { oldCaseRoutes } from './review/old-cases/routes.js';
import { panelDesignRoutes } from './review/panel-design/routes.js';
import { phenotypeRoutes } from './review/phenotypes/routes.js';
import { presetRoutes } from './review/presets/routes.js';
import { projectRoutes } from './review/project-views/routes.js';
import { shownFile, shownAnswers } from './review/secondary/routes.js';
import { seriesRoutes } from './review/series/routes.js';

/** An endpoint of the contract with no handler here does not compile. */
export const ROUTES: Routes = {
  accounts: accountRoutes,
  advice: adviceRoutes,
  alerts: alertRoutes,
  analyses: { ...analysisRoutes, file: shownFile },
  annotation: { ...annotationRoutes, ...copyNumberRoutes },
  apiTokens: apiTokenRoutes,
  audit: { ...auditRoutes, case: exportCase },
  billing: { ...billingRoutes, quote },
  browser: browserRoutes,
  cascade: { ...cascadeRoutes, ask: shownAnswers },
  classification: classificationRoutes,
  cohort: cohortRoutes,
  coverage: coverageRoutes,
  disk: diskRoutes,
  exchange: exchangeRoutes,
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
  panelDesign: panelDesignRoutes,
  panels: panelRoutes,
  phenotypes: phenotypeRoutes,
  presets: presetRoutes,
  ruleSets: ruleSetRoutes,
  pileup: pileupRoutes,
  projects: projectRoutes,
  references: referenceDataRoutes,
  registration: registrationRoutes,
  reports: reportRoutes,
  reportTemplates: reportTemplateRoutes,
  sampleImport: sampleImportRoutes,
  oldCases: oldCaseRoutes,
  samples: sampleRoutes,
  search: searchRoutes,
  series: seriesRoutes,
  setups: setupRoutes,
  singleSignOn: singleSignOnRoutes,
  start: startRoutes,
  storages: storageRoutes,
  system: systemRoutes,
  tariffs: tariffRoutes,
  trash: trashRoutes,
  uploads: uploadRoutes,
  users: userRoutes,
  validations: validationRoutes,
  variants: { ...variantRoutes, ...decisionRoutes },
  webhooks: webhookRoutes,
  work: workRoutes,
};
