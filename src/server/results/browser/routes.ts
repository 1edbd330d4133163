import type { browser } from '../../../core/contract/browser.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readsInWindow } from './reads.js';
import { geneTrack, genomeIndex, genomeSequence } from './tracks.js';

export const browserRoutes: Handlers<typeof browser> = {
  sequence: genomeSequence,

  index: genomeIndex,

  genes: geneTrack,

  reads: readsInWindow,
};
