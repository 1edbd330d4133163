import { byId } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

export const reports = {
  download: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/report/',
    summary: "A sample's report, in the language of Accept-Language",
    input: byId,
    output: 'file',
  },
} as const satisfies EndpointGroup;
