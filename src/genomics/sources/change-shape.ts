// What a change does to a protein, in the terms that cancer's knowledge bases sort variants by.
import type { Effect } from '../consequences/effect.js';
import type { Term } from '../consequences/terms.js';
import { oneLetter } from '../hgvs/genetic-code.js';
import { foldChange } from './tables/civic-names.js';

export const MISSENSE = /^([A-Z])\d+([A-Z])$/;
const IN_FRAME: Term[] = ['inframe_insertion', 'inframe_deletion', 'protein_altering_variant'];

/** As `foldChange` spells it. Empty where the protein's change has no name. */
export const changeOf = (protein: string | null): string =>
  protein ? foldChange(oneLetter(protein.slice(2))) : '';

export const isInFrameIndel = ({ term }: Effect): boolean => IN_FRAME.includes(term);
