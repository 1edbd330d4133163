import type { OtherFinding } from '../contract/reports.js';
import type { ReportedKind } from './kind.js';

/** What MLPA, Sanger sequencing or the like found. A person enters it, so it is in no result and has no annotation. */
export const OTHER_METHOD: ReportedKind<OtherFinding & { id: number }> = {
  name: 'other_method',
  key: ({ id }) => String(id),
  label: ({ gene, change }) => `${gene} ${change}`,
  genes: ({ gene }) => [gene],
  scheme: () => 'class_only',
  wording: ({ gene, transcript, change, method }) => ({ gene, transcript, cdna: change, method }),
};
