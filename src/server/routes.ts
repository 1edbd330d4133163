import type { Contract } from '../core/contract/index.js';
import { accountRoutes, userRoutes } from './accounts/routes.js';
import { analysisRoutes } from './analyses/routes.js';
import { annotationRoutes } from './annotation/routes.js';
import { coverageRoutes } from './coverage/routes.js';
import { fileRoutes } from './files/routes.js';
import { uploadRoutes } from './files/uploads.js';
import type { Handlers } from './http/handler.js';
import { identityRoutes } from './identity/routes.js';
import { jobRoutes } from './jobs/routes.js';
import { panelRoutes } from './panels/routes.js';
import { projectRoutes } from './projects/routes.js';
import { referenceRoutes } from './references/routes.js';
import { reportRoutes } from './reports/routes.js';
import { sampleRoutes } from './samples/routes.js';
import { localRoutes, setupRoutes, systemRoutes } from './system/routes.js';
import { validationRoutes } from './validations/routes.js';
import { variantRoutes } from './variants/routes.js';

/** An endpoint of the contract with no handler here does not compile. */
export const ROUTES: { [Group in keyof Contract]: Handlers<Contract[Group]> } = {
  accounts: accountRoutes,
  analyses: analysisRoutes,
  annotation: annotationRoutes,
  coverage: coverageRoutes,
  files: fileRoutes,
  identity: identityRoutes,
  jobs: jobRoutes,
  local: localRoutes,
  panels: panelRoutes,
  projects: projectRoutes,
  references: referenceRoutes,
  reports: reportRoutes,
  samples: sampleRoutes,
  setups: setupRoutes,
  system: systemRoutes,
  uploads: uploadRoutes,
  users: userRoutes,
  validations: validationRoutes,
  variants: variantRoutes,
};
