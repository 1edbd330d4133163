// The points of a loss or a gain into a class (Riggs et al. 2020).
import type { Message } from '../../core/i18n/translate.js';
import type { PathogenClass } from '../../core/variants/classes.js';
import { CNV_RANGES, type CnvCode, type Direction } from '../../core/variants/cnv-criteria.js';
import type { Annotated, Annotator } from '../annotation/annotator.js';
import { effectsByGene } from '../annotation/large-events.js';
import { DOSAGE_SCORES } from '../sources/tables/dosage.js';
import {
  needsClinvar,
  suggestCnv,
  without,
  type CnvEvidence,
  type CnvSuggestion,
  type GeneEvidence,
} from './cnv-rules.js';
import { neighboursOf } from './neighbours.js';
import { modesOf } from './suggestion.js';

export interface CnvAssessment {
  lines: { code: CnvCode; min: number; max: number; suggested: CnvSuggestion }[];
  points: number;
  pathogenClass: PathogenClass;
  cautions: Message[];
}

/** Reading a gene's ClinVar takes a moment, and an event of many genes is judged by ClinGen's lists and its size. */
const MOST_GENES_READ = 5;

/** Lines that are alternatives, or whose sum the standard limits. */
const GROUPS: { codes: RegExp; max: number; isChoice: boolean }[] = [
  { codes: /^1/, max: 0, isChoice: true },
  { codes: /^2/, max: 1, isChoice: true },
  { codes: /^3/, max: 0.9, isChoice: true },
  { codes: /^4[ABC]/, max: 0.9, isChoice: false },
  { codes: /^4[FGH]/, max: 0.45, isChoice: false },
  { codes: /^4[LM]/, max: 0.45, isChoice: false },
];

export async function gatherCnvEvidence(
  annotator: Annotator,
  target: Annotated,
): Promise<Pick<CnvEvidence, 'genes' | 'regions'>> {
  const { dosage: curated } = annotator.largeEvents;
  const effects = effectsByGene(target);
  const isSmall = effects.filter(({ placed }) => placed.cds).length <= MOST_GENES_READ;
  const genes: GeneEvidence[] = [];
  for (const effect of effects) {
    const dosage = curated?.ofGene(effect.placed.transcript.gene);
    const isRead = effect.placed.cds && (!effect.taken?.part.isWhole || (isSmall && needsClinvar(dosage)));
    const neighbours = isRead ? await neighboursOf(annotator, { ...target, effects: [effect] }) : [];
    genes.push({ effect, dosage, neighbours: neighbours ?? [] });
  }
  const { start, end } = target.reach ?? { start: 0, end: 0 };
  return { genes, regions: curated?.regions.overlapping(target.contig, start, end) };
}

function classOf(points: number): PathogenClass {
  if (points >= 0.99) return 'CLASS5_PATHOGENIC';
  if (points >= 0.9) return 'CLASS4_LIKELYPATHOGINIC';
  if (points > -0.9) return 'CLASS3_VUS';
  return points > -0.99 ? 'CLASS2_LIKELYBENING' : 'CLASS1_BENIGN';
}

const rangesOf = (direction: Direction) =>
  Object.entries(CNV_RANGES[direction]).map(([code, [min, max]]) => ({ code: code as CnvCode, min, max }));

/** `decided` are a reviewer's own points. A suggestion gives way to those of an alternative to it. */
export function assessCnv(
  evidence: CnvEvidence,
  decided: Partial<Record<CnvCode, { score: number }>> = {},
): CnvAssessment {
  const ranges = rangesOf(evidence.direction);
  const suggestions = suggestCnv(
    evidence,
    ranges.map(({ code }) => code),
  );
  const lines = ranges.map((range) => ({
    ...range,
    suggested: suggestions[range.code] ?? without('not_assessed', 'needsPerson'),
  }));
  const pointsOf = ({ code, suggested }: (typeof lines)[number]) => (decided[code] ?? suggested).score ?? 0;
  const sumOf = (some: typeof lines) =>
    Math.round(100 * some.reduce((sum, line) => sum + pointsOf(line), 0)) / 100;

  const cautions: Message[] = [];
  let excess = 0;
  for (const { codes, max, isChoice } of GROUPS) {
    const group = lines.filter(({ code }) => codes.test(code));
    const chosen = group.find(({ code }) => isChoice && decided[code]?.score);
    for (const line of group)
      if (chosen && line !== chosen && line.suggested.score)
        line.suggested = without('not_met', 'givesWay', { code: chosen.code });
    const counted = group.filter(pointsOf).map(({ code }) => code);
    if (isChoice && counted.length > 1)
      cautions.push({ key: 'acmg:cnv.caution.alternatives', params: { codes: counted.join(', ') } });
    if (sumOf(group) <= max) continue;
    excess += sumOf(group) - max;
    cautions.push({ key: 'acmg:cnv.caution.capped', params: { codes: counted.join(', '), max } });
  }
  const { target, direction, genes, regions } = evidence;
  if (!regions) cautions.push({ key: 'acmg:cnv.caution.noDosage' });
  const isRecessive =
    modesOf(target).isRecessive ||
    genes.some(({ dosage }) => dosage?.haploinsufficiency === DOSAGE_SCORES.recessive);
  if (direction === 'loss' && isRecessive) cautions.push({ key: 'acmg:cnv.caution.recessive' });
  const points = Math.round(100 * (sumOf(lines) - excess)) / 100;
  return { lines, points, pathogenClass: classOf(points), cautions };
}
