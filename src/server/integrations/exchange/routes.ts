import type { exchange } from '../../../core/contract/exchange.js';
import { signedContentJsonSchema } from '../../../core/contract/signed-content.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { clinvarSubmission } from './clinvar.js';
import { exchangeFile, jsonFile } from './files.js';

export const exchangeRoutes: Handlers<typeof exchange> = {
  schema: () => jsonFile('report.schema.json', 'application/schema+json', signedContentJsonSchema()),
  fhir: (context, input) => exchangeFile(context, 'fhir', input),
  phenopacket: (context, input) => exchangeFile(context, 'phenopacket', input),
  clinvar: clinvarSubmission,
};
