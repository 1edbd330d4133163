// What the sources say of a variant's harm in a tumour, for its tier, its oncogenicity and the classes that it is of.
import type { Annotation } from '../../core/variants/variant.js';
import { codingExons, totalLength, type Transcript } from '../genes/transcript.js';
import { clinvarGroup, isWellReviewedPathogenic } from './clinvar-classes.js';
import { populationOf, type PopulationRow } from './population.js';

type HarmRow = PopulationRow &
  Pick<Annotation, 'clinvar_CLNSIG' | 'clinvar_stars' | 'clinvar_CLNSIGCONF' | 'clinvar_ONC'>;

export const COMMON_FREQUENCY = 0.01;
const LAST_SHARE = 0.1;
/** A stop within 50 bases of the last junction escapes decay. */
const ESCAPING_BASES = 50;

export const isOncogenicInClinvar = ({ clinvar_ONC }: Pick<HarmRow, 'clinvar_ONC'>): boolean =>
  /oncogenic\b/i.test(clinvar_ONC ?? '');

export const isKnownHarmful = (row: HarmRow): boolean =>
  clinvarGroup(row.clinvar_CLNSIG) === 'pathogenic' ||
  isWellReviewedPathogenic(row) ||
  isOncogenicInClinvar(row);

export function isCommon(row: PopulationRow): boolean {
  const population = populationOf(row);
  return population !== undefined && population.proven >= COMMON_FREQUENCY && !population.isException;
}

export const isKnownHarmless = (row: HarmRow): boolean =>
  !isKnownHarmful(row) && (isCommon(row) || clinvarGroup(row.clinvar_CLNSIG) === 'benign');

/** Whether a stop or a frameshift at this residue escapes decay and takes a tenth of the protein at most. */
export function cutsOnlyTheEnd(transcript: Transcript, residue: number): boolean {
  const coding = codingExons(transcript);
  const bases = totalLength(coding);
  const lastExon = transcript.exons.at(transcript.strand === 1 ? -1 : 0)!;
  const escaping = totalLength(codingExons({ exons: [lastExon], cds: transcript.cds })) + ESCAPING_BASES;
  const lost = bases - 3 * (residue - 1);
  return lost <= Math.min(LAST_SHARE * bases, escaping);
}
