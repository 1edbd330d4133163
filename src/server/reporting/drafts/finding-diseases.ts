// The diseases that a finding bears on.
import {
  leadingDiseases,
  type GeneDisease,
  type InheritanceMode,
} from '../../../core/contract/gene-diseases.js';
import { VaryaError } from '../../../core/errors.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Services } from '../../platform/services.js';
import { geneDiseases } from '../../results/genes/diseases.js';
import type { ReportFacts } from './content.js';
import { isOnEveryCopy, phaseBetween } from './finding-pairs.js';
import { genesOf, isGermline, type Finding } from './finding.js';

/** By the upper-case symbols of the findings' genes. With the reference gone, none is known. */
export async function diseasesOfGenes(
  services: Pick<Services, 'config' | 'db'>,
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

/**
 * Those of its genes' diseases that its genotype can cause, or failing those all of them: one allele of BRCA1 gives a risk
 * of cancer, and not Fanconi anaemia. A somatic change causes no inherited disease.
 */
export function diseasesOf(finding: Finding, report: ReportFacts): GeneDisease[] {
  if (report.sample.type_vc === 'somat' && !isGermline(finding, 'somat')) return [];
  const all = genesOf(finding).flatMap((gene) => leadingDiseases(report.diseases.get(gene) ?? []));
  if (!finding.is_carrier && mayTakeEveryCopy(finding, report)) return all;
  const fits = (mode: InheritanceMode) =>
    finding.is_carrier ? isRecessive(mode) || mode === 'XL' : !isRecessive(mode);
  const fitting = all.filter(({ inheritance }) => inheritance.length === 0 || inheritance.some(fits));
  return fitting.some(({ inheritance }) => inheritance.length > 0) ? fitting : all;
}
