// The diseases that a finding bears on.
import {
  leadingDiseases,
  type GeneDisease,
  type InheritanceMode,
} from '../../../core/contract/gene-diseases.js';
import { VaryaError } from '../../../core/errors.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import type { Services } from '../../platform/services.js';
import { geneDiseases } from '../../results/genes/diseases.js';
import type { ReportFacts } from './content.js';
import { isOnEveryCopy, phaseBetween } from './finding-pairs.js';
import { genesOf, isGermline, type Finding } from './finding.js';

/** By the upper-case symbols of the findings' genes. With the reference gone, none is known. */
export async function diseasesOfGenes(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  sample: SampleRow,
  findings: Finding[],
): Promise<Map<string, GeneDisease[]>> {
  const genes = [...new Set(findings.flatMap(genesOf))];
  try {
    return genes.length > 0 ? await geneDiseases(services, sample, genes) : new Map();
  } catch (error) {
    if (error instanceof VaryaError) return new Map();
    throw error;
  }
}

const RECESSIVE: InheritanceMode[] = ['AR', 'XLR'];
export const isRecessive = (mode: InheritanceMode): boolean => RECESSIVE.includes(mode);

/** Whether it may leave the patient with no sound copy of the gene, alone or with another finding. */
export function mayTakeEveryCopy(finding: Finding, { findings }: Pick<ReportFacts, 'findings'>): boolean {
  const standing = findings.filter(({ confirmation }) => confirmation !== 'not_confirmed');
  return (
    isOnEveryCopy(finding) || standing.some((other) => (phaseBetween(finding, other) ?? 'cis') !== 'cis')
  );
}

/** The established ones of its genes. A somatic change causes no inherited disease. */
export function geneDiseasesOf(finding: Finding, report: ReportFacts): GeneDisease[] {
  if (report.sample.type_vc === 'somat' && !isGermline(finding, 'somat')) return [];
  return genesOf(finding).flatMap((gene) => leadingDiseases(report.diseases.get(gene) ?? []));
}

const ifAny = (all: GeneDisease[], isWanted: (disease: GeneDisease) => boolean) =>
  all.some(isWanted) ? all.filter(isWanted) : all;

const spellingsOf = ({ name, ids }: GeneDisease) =>
  [name, ...ids].flatMap((text) => text?.toLowerCase() ?? []);

/**
 * Those that the report names: the reviewer's choice, or else those that the genotype can cause. One allele of BRCA1 gives a
 * risk of cancer, and two give Fanconi anaemia. Of several, the diagnosis decides, and then the best evidence: catalogues
 * also list a gene under every tumour in which it is found.
 */
export function diseasesOf(finding: Finding, report: ReportFacts): GeneDisease[] {
  const chosen = finding.disease?.toLowerCase();
  if (chosen) {
    const known = genesOf(finding).flatMap((gene) => report.diseases.get(gene) ?? []);
    return known.filter((disease) => spellingsOf(disease).includes(chosen)).slice(0, 1);
  }
  const needsTwo = finding.is_carrier || mayTakeEveryCopy(finding, report);
  const fits = (mode: InheritanceMode) =>
    needsTwo ? isRecessive(mode) || /^XL/.test(mode) : !isRecessive(mode);
  const diagnosis = patientOf(report.sample).diagnosis?.toLowerCase() ?? '';
  const fitting = ifAny(geneDiseasesOf(finding, report), ({ inheritance }) => inheritance.some(fits));
  const referred = fitting.filter((disease) => spellingsOf(disease).some((text) => diagnosis.includes(text)));
  if (referred.length > 0) return referred;
  const graded = ifAny(fitting, ({ strength }) => strength !== 'listed');
  return ifAny(graded, ({ strength }) => strength === 'definitive' || strength === 'strong');
}
