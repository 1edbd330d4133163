import type { Migration } from '../migrate.js';
import { migration as analyses } from './0001-analyses.js';
import { migration as importsAndValidations } from './0002-imports-and-validations.js';
import { migration as laboratory } from './0003-laboratory.js';
import { migration as reports } from './0004-reports.js';
import { migration as knowledge } from './0005-knowledge.js';
import { migration as review } from './0006-review.js';
import { migration as operations } from './0007-operations.js';
import { migration as auditInputs } from './0008-audit-inputs.js';
import { migration as signing } from './0009-signing.js';
import { migration as projectDatabases } from './0010-project-databases.js';
import { migration as privacy } from './0011-privacy.js';
import { migration as closedSamples } from './0012-closed-samples.js';
import { migration as resultVersions } from './0013-result-versions.js';
import { migration as revokedPackages } from './0014-revoked-packages.js';
import { migration as sampleCreation } from './0015-sample-creation.js';
import { migration as internalNotes } from './0016-internal-notes.js';
import { migration as copyNumber } from './0017-copy-number.js';
import { migration as furtherVcfs } from './0018-further-vcfs.js';
import { migration as pairs } from './0019-pairs.js';
import { migration as referrals } from './0020-referrals.js';
import { migration as otherSystems } from './0021-other-systems.js';
import { migration as ruleSets } from './0022-rule-sets.js';
import { migration as history } from './0023-history.js';
import { migration as lift } from './0024-lift.js';
import { migration as liftedMutations } from './0025-lifted-mutations.js';
import { migration as hg19Mitochondrion } from './0026-hg19-mitochondrion.js';
import { migration as orderOfMutations } from './0027-order-of-mutations.js';
import { migration as storedReads } from './0028-stored-reads.js';
import { migration as jobParts } from './0029-job-parts.js';

/** In order. One that has been released is never edited; a change is a new one. */
export const MIGRATIONS: Record<string, Migration> = {
  '0001-analyses': analyses,
  '0002-imports-and-validations': importsAndValidations,
  '0003-laboratory': laboratory,
  '0004-reports': reports,
  '0005-knowledge': knowledge,
  '0006-review': review,
  '0007-operations': operations,
  '0008-audit-inputs': auditInputs,
  '0009-signing': signing,
  '0010-project-databases': projectDatabases,
  '0011-privacy': privacy,
  '0012-closed-samples': closedSamples,
  '0013-result-versions': resultVersions,
  '0014-revoked-packages': revokedPackages,
  '0015-sample-creation': sampleCreation,
  '0016-internal-notes': internalNotes,
  '0017-copy-number': copyNumber,
  '0018-further-vcfs': furtherVcfs,
  '0019-pairs': pairs,
  '0020-referrals': referrals,
  '0021-other-systems': otherSystems,
  '0022-rule-sets': ruleSets,
  '0023-history': history,
  '0024-lift': lift,
  '0025-lifted-mutations': liftedMutations,
  '0026-hg19-mitochondrion': hg19Mitochondrion,
  '0027-order-of-mutations': orderOfMutations,
  '0028-stored-reads': storedReads,
  '0029-job-parts': jobParts,
};
