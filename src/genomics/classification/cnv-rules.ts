// What the sources suggest for the ACMG/ClinGen points of a loss or a gain.
import { formatDecimal } from '../../core/format/values.js';
import type { Message, MessageParams } from '../../core/i18n/translate.js';
import type { CnvCode, Direction } from '../../core/variants/cnv-criteria.js';
import type { CriterionState, Strength } from '../../core/variants/criteria.js';
import type { Annotated } from '../annotation/annotator.js';
import type { Effect } from '../consequences/effect.js';
import { extentOf, holds, onStrand, type Extent } from '../consequences/extent.js';
import { DOSAGE_SCORES, type Dosage, type DosageRegion } from '../sources/tables/dosage.js';
import { clinvarGroup } from './clinvar-classes.js';
import type { Neighbour } from './neighbours.js';
import { nullEvent } from './null-event.js';
import { populationOf } from './population.js';
import { modesOf, type CaseFacts } from './suggestion.js';
import { isPathogenicNull, PROVING_VARIANTS } from './truncation.js';

export interface GeneEvidence {
  effect: Effect;
  dosage: Dosage | undefined;
  /** Empty where ClinVar is not loaded or was not read. */
  neighbours: Neighbour[];
}

export interface CnvEvidence {
  target: Annotated;
  direction: Direction;
  genes: GeneEvidence[];
  /** Undefined where ClinGen's lists are not loaded. */
  regions: DosageRegion[] | undefined;
  deNovo: CaseFacts['deNovo'];
}

/** `score` is null unless it is met. */
export interface CnvSuggestion {
  state: CriterionState;
  score: number | null;
  evidence: Message;
}
export type CnvSuggestions = Partial<Record<CnvCode, CnvSuggestion>>;
type Found = CnvSuggestion & { code: CnvCode };

const COMMON_FREQUENCY = 0.01;
const POINTS_OF_PVS1: Record<Strength, number> = {
  very_strong: 0.9,
  strong: 0.45,
  moderate: 0.3,
  supporting: 0.15,
};
/** The fewest coding genes for 3B and for 3C. */
const MANY_GENES = { loss: [25, 35], gain: [35, 50] } as const;

const because = (reason: string, params?: MessageParams): Message => ({
  key: `acmg:cnv.evidence.${reason}`,
  params,
});
const found = (code: CnvCode, score: number, reason: string, params?: MessageParams): Found => ({
  code,
  score,
  state: 'met',
  evidence: because(reason, params),
});
export const without = (
  state: 'not_met' | 'not_assessed',
  reason: string,
  params?: MessageParams,
): CnvSuggestion => ({
  state,
  score: null,
  evidence: because(reason, params),
});

const takesCoding = ({ placed: { cds }, taken }: Effect) =>
  cds !== null &&
  taken !== undefined &&
  Math.max(taken.bases.start, cds.start) < Math.min(taken.bases.end, cds.end);

/** ClinGen scores a recessive gene for no dosage, so there, and for a gene that it has not seen, ClinVar may show the mechanism. */
export const needsClinvar = (dosage: Dosage | undefined): boolean =>
  [null, DOSAGE_SCORES.recessive].includes(dosage?.haploinsufficiency ?? null);

/** Why losing the gene is known to cause disease, if it is. */
function mechanismOf({ effect, dosage, neighbours }: GeneEvidence): Message | undefined {
  const gene = effect.columns.gene ?? '';
  if (dosage?.haploinsufficiency === DOSAGE_SCORES.established) return because('haploinsufficient', { gene });
  const variants = neighbours.filter(isPathogenicNull).length;
  return needsClinvar(dosage) && variants >= PROVING_VARIANTS
    ? because('nullVariants', { gene, variants })
    : undefined;
}

function byPvs1(
  code: CnvCode,
  { effect, neighbours }: GeneEvidence,
  extent: Extent,
  mechanism: Message,
): Found {
  const { state, strength = 'very_strong', evidence } = nullEvent(effect, extent, neighbours);
  if (state !== 'met') return { code, ...without(state, 'inside', { mechanism, outcome: evidence }) };
  const params = { mechanism, outcome: evidence, strength: { key: `acmg:strength.${strength}` } } as const;
  return found(code, POINTS_OF_PVS1[strength], 'pvs1', params);
}

/** Whether it takes the transcript's 5′ and its 3′ end. */
function endsTaken({ placed, taken }: Effect): { hasStart: boolean; hasEnd: boolean } {
  const isExonic = taken?.part.exons !== undefined;
  return {
    hasStart: isExonic && taken.bases.start === 0,
    hasEnd: isExonic && taken.bases.end === placed.length,
  };
}

function lossOfGene(gene: GeneEvidence, extent: Extent): Found[] {
  const mechanism = mechanismOf(gene);
  if (!mechanism) return [];
  const { effect, neighbours } = gene;
  const { part, bases } = effect.taken!;
  if (part.isWhole) return [found('2A', 1, 'wholeGene', { mechanism })];
  const { hasStart, hasEnd } = endsTaken(effect);
  const isCoding = takesCoding(effect);
  if (hasStart)
    return [
      isCoding
        ? found('2C-1', 0.9, 'startCoding', { mechanism })
        : found('2C-2', 0, 'untranslated', { mechanism }),
    ];
  if (!hasEnd) return [byPvs1('2E', gene, extent, mechanism)];
  if (!isCoding) return [found('2D-1', 0, 'untranslated', { mechanism })];
  const lastExon = effect.placed.exons.at(-1)!;
  if (bases.start < lastExon.offset) return [found('2D-4', 0.9, 'endExons', { mechanism })];
  const { inner } = onStrand(extent, effect.placed.transcript.strand);
  const isLost = ({ pos }: Neighbour) =>
    pos * effect.placed.transcript.strand > Math.max(inner.start, lastExon.start);
  const variants = neighbours.filter((each) => isPathogenicNull(each) && isLost(each)).length;
  const params = { mechanism, variants };
  return [
    variants >= PROVING_VARIANTS
      ? found('2D-2', 0.9, 'lastExon', params)
      : found('2D-3', 0.3, 'lastExon', params),
  ];
}

function gainOfGene(gene: GeneEvidence, extent: Extent): Found[] {
  const { effect, dosage } = gene;
  const name = effect.columns.gene ?? '';
  const mechanism = mechanismOf(gene);
  if (effect.taken!.part.isWhole) {
    if (dosage?.triplosensitivity === DOSAGE_SCORES.established)
      return [found('2A', 1, 'triplosensitive', { gene: name })];
    return mechanism ? [found('2H', 0, 'wholeGene', { mechanism })] : [];
  }
  if (!mechanism) return [found('2L', 0, 'breaksOther', { gene: name })];
  const { hasStart, hasEnd } = endsTaken(effect);
  return [
    hasStart || hasEnd ? found('2J', 0, 'oneEnd', { mechanism }) : byPvs1('2I', gene, extent, mechanism),
  ];
}

function ofRegion(region: DosageRegion, { direction, genes }: CnvEvidence, extent: Extent): Found[] {
  const score = direction === 'loss' ? region.haploinsufficiency : region.triplosensitivity;
  const params = { region: region.name };
  if (score === DOSAGE_SCORES.established) {
    if (holds(extent.inner, region)) return [found('2A', 1, 'wholeRegion', params)];
    // A recurrent region ends in repeats, where a panel or an exome has no targets.
    return [found('2B', 0, holds(extent.outer, region) ? 'mayHoldRegion' : 'partOfRegion', params)];
  }
  if (score !== DOSAGE_SCORES.unlikely) return [];
  if (!holds(region, extent.inner)) return [found('2G', 0, 'beyondBenign', params)];
  if (direction === 'loss') return [found('2F', -1, 'withinBenign', params)];
  const breaksGene = genes.some(({ effect }) => effect.placed.cds && !effect.taken!.part.isWhole);
  return [breaksGene ? found('2E', 0, 'withinBenign', params) : found('2D', -1, 'withinBenign', params)];
}

/** One line of section 2 counts: the most pathogenic, or with none such, the most benign. */
function dosageSection(evidence: CnvEvidence): Found[] {
  const { target, direction, genes, regions = [] } = evidence;
  const extent = extentOf(target.allele);
  const all = [
    ...genes.flatMap((gene) => (direction === 'loss' ? lossOfGene : gainOfGene)(gene, extent)),
    ...regions.flatMap((region) => ofRegion(region, evidence, extent)),
  ];
  const weighty = all.filter(({ score }) => score).sort((a, b) => b.score! - a.score!);
  const isOpen = all.some(({ state }) => state === 'not_assessed');
  const counted = weighty.slice(0, 1).filter(({ score }) => score! > 0 || !isOpen);
  return [...all.filter(({ score }) => !score), ...counted];
}

/** Common carriers of a recessive disease are healthy, so a frequency speaks only where nothing speaks for a disease. */
function frequency({ target, regions, genes }: CnvEvidence, dosage: Found[]): CnvSuggestion {
  const population = populationOf(target.row);
  if (!population) return without('not_assessed', 'noFrequency');
  const params = { frequency: formatDecimal(population.proven, 'en') };
  if (population.proven < COMMON_FREQUENCY)
    return without('not_met', population.highest > 0 ? 'rare' : 'absent', params);
  const mayCauseDisease =
    !regions ||
    dosage.some(({ score, state }) => (score ?? 0) > 0 || state === 'not_assessed') ||
    modesOf(target).isRecessive ||
    genes.some((gene) => gene.dosage?.haploinsufficiency === DOSAGE_SCORES.recessive) ||
    clinvarGroup(target.row.clinvar_CLNSIG) === 'pathogenic';
  return mayCauseDisease
    ? without('not_assessed', 'commonButSuspect', params)
    : found('4O', -1, 'common', params);
}

/** Lines that it leaves out are for a person. */
export function suggestCnv(evidence: CnvEvidence, codes: CnvCode[]): CnvSuggestions {
  const { target, direction, genes, regions, deNovo } = evidence;
  const hasGenes = !target.row.not_loaded?.split('&').includes('genes');
  const suggestions: CnvSuggestions = {};
  for (const code of codes.filter((each) => /^[123]/.test(each))) {
    const lacking = !hasGenes ? 'noGenes' : code.startsWith('2') && !regions ? 'noDosage' : undefined;
    suggestions[code] = lacking ? without('not_assessed', lacking) : without('not_met', 'doesNotApply');
  }
  const dosage = dosageSection(evidence);
  const lines = [...dosage];
  // These rest on the patient's phenotype, on a second predictor, or on which genes a benign gain has.
  for (const code of direction === 'loss' ? (['2H'] as const) : (['2C', '2F', '2K'] as const))
    delete suggestions[code];
  if (hasGenes) {
    const coding = genes.filter(({ effect }) => effect.placed.cds).length;
    const isKnown =
      coding > 0 || target.row.small_rna !== null || dosage.some(({ code }) => /2[AB]/.test(code));
    const [many, most] = MANY_GENES[direction];
    const params = { genes: coding };
    lines.push(
      isKnown ? found('1A', 0, 'genes', params) : found('1B', -0.6, 'genes', params),
      coding >= most
        ? found('3C', 0.9, 'genes', params)
        : coding >= many
          ? found('3B', 0.45, 'genes', params)
          : found('3A', 0, 'genes', params),
    );
  }
  if (deNovo === 'proved' || deNovo === 'assumed')
    lines.push(found('5A', deNovo === 'proved' ? 0.15 : 0.1, deNovo));
  for (const { code, ...suggestion } of lines) suggestions[code] = suggestion;
  const { state, score, evidence: reason } = frequency(evidence, dosage);
  return { ...suggestions, '4O': { state, score, evidence: reason } };
}
