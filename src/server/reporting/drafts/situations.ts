// Which next steps a report's findings call for.
import { SITUATIONS, type Situation } from '../../../core/contract/advice.js';
import type { InheritanceMode } from '../../../core/contract/gene-diseases.js';
import type { Language } from '../../../core/i18n/translate.js';
import type { ReportContent } from './content.js';
import { diseasesOf, isRecessive, mayTakeEveryCopy, geneDiseasesOf } from './finding-diseases.js';
import { originOf } from './finding-origin.js';
import { geneOf } from './finding-pairs.js';
import { isGermline, type Finding } from './finding.js';
import { answerTo } from './point.js';
import { groupOf, weighFindings } from './weigh.js';

/** Where the mode is unknown, or either may apply, the relatives' risk is left to the counsellor. */
function byInheritance(finding: Finding, report: ReportContent): Situation[] {
  const modes = diseasesOf(finding, report).flatMap(({ inheritance }) => inheritance);
  const has = (...wanted: InheritanceMode[]) => modes.some((mode) => wanted.includes(mode));
  const row = 'row' in finding ? finding.row : undefined;
  const takesEveryCopy = mayTakeEveryCopy(finding, report);
  if (/^(chr)?MT?$/.test(row?.chrom ?? '')) return ['mitochondrial'];
  if (modes.length > 0 && modes.every(isRecessive) && !takesEveryCopy) return ['one_allele'];
  if (has('XL', 'XLD', 'XLR')) return ['x_linked'];
  const hasDominant = geneDiseasesOf(finding, report).some(({ inheritance }) => inheritance.includes('AD'));
  if (has('AR') && takesEveryCopy) return hasDominant ? ['recessive', 'also_dominant'] : ['recessive'];
  if (originOf(finding, report) === 'de_novo') return ['de_novo'];
  return has('AD') && !takesEveryCopy ? ['dominant'] : [];
}

/** They follow from the findings and not from the status, so that a draft shows those that will be signed. */
function situationsOf(report: ReportContent): Situation[] {
  const { sample, signing, points, notes, familial } = report;
  if (signing?.status === 'error') return ['failed'];
  const { pathogenic, uncertain, carried, secondary, residual } = weighFindings(report);
  const isTumour = sample.type_vc === 'somat';
  const actionable = secondary.filter(
    (finding) => groupOf(finding, sample.type_vc) === 'pathogenic' && !finding.is_carrier,
  );
  const inherited = actionable.filter((finding) => isGermline(finding, sample.type_vc));
  const isPositive = pathogenic.length > 0 || (residual.length > 0 && signing?.status === 'positive');
  const isEmpty = !isPositive && uncertain.length === 0;
  // A draft with no findings is not yet a negative.
  const isNegative = isEmpty && signing !== null;
  const isCascadeClear = familial.length > 0 && familial.every(({ state }) => state === 'absent');
  const holding: Partial<Record<Situation, boolean>> = {
    positive: !isTumour && isPositive,
    uncertain: uncertain.length > 0,
    negative: !isTumour && isNegative && !(isCascadeClear && sample.affected !== 1),
    familial_absent: isCascadeClear,
    carrier: carried.length > 0,
    secondary: actionable.length > inherited.length,
    tumour_positive: isTumour && isPositive,
    tumour_negative: isTumour && isNegative,
    inherited_in_tumour: inherited.length > 0,
    unconfirmed: [...(isTumour ? [] : pathogenic), ...actionable].some(
      (finding) => 'row' in finding && finding.confirmation !== 'confirmed',
    ),
    unassessed:
      !isPositive && points.some((point) => point.unassessed && !answerTo(point, notes.answers)?.filled_by),
  };
  const ofFindings = isTumour ? [] : pathogenic.flatMap((finding) => byInheritance(finding, report));
  return SITUATIONS.filter((situation) => holding[situation] || ofFindings.includes(situation));
}

/** Where the findings are in several genes, a step about inheritance names those that it is for. */
export function nextSteps(report: ReportContent): ({ situation: Situation } & Record<Language, string>)[] {
  const { pathogenic, standing } = weighFindings(report);
  const hasSeveralGenes = new Set(standing.map(geneOf)).size > 1;
  return situationsOf(report).map((situation) => {
    const concerned = pathogenic.filter(
      (finding) => hasSeveralGenes && byInheritance(finding, report).includes(situation),
    );
    const genes = [...new Set(concerned.map(geneOf))].join(', ');
    const inWords = (language: Language) => {
      const text = report.advice[situation][language];
      return text && genes ? `${genes}: ${text}` : text;
    };
    return { situation, en: inWords('en'), ru: inWords('ru') };
  });
}
