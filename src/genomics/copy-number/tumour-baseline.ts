// The depth that each target of a tumour would have with no change, from references that do not have one there.
import { FEWEST_NORMALS } from '../../core/analysis/biomarkers.js';
import { FEWEST_REFERENCES } from '../../core/analysis/copy-number.js';
import type { Bin } from './bins.js';
import { median as medianOf, type CountedSample } from './cohort.js';

/** In natural logarithms: samples with the same copies of a gene lie this near each other. */
const AGREEMENT = 0.18;
/** A gene that is this much deeper than the panel's others may be amplified in every reference. */
const SUSPECT_DEPTH = Math.log(2.5);
/** Where too few references agree to measure it. */
const UNMEASURED_SPREAD = 0.07;
/** A bait also catches the fragments that begin beside it. */
const FRAGMENT_BASES = 200;

/** The patient's own normal is enough alone. */
export type TumourReference = CountedSample & { isNormal: boolean; isMatched?: boolean };

export interface GeneBins {
  name: string;
  /** Places among the bins, in the genome's order. */
  bins: number[];
  isAutosomal: boolean;
}

export interface GeneBaseline extends GeneBins {
  /** For each of its bins. */
  expected: number[];
  /** The standard deviation of its ratio among the references that agree. */
  spread: number;
  /** The references show which depth is the unchanged one. */
  isSure: boolean;
  /** The tumour has far more reads here than in the panel's other genes. */
  standsOut: boolean;
}

export const median = (values: number[]): number => medianOf(Float32Array.from(values));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const usualCopies = ({ inheritedAs }: Bin, { sex }: CountedSample): number =>
  inheritedAs === 'X' && sex === 'male' ? 1 : 2;

/** Y, and bins that another gene's reads reach, are left out. */
export function genesOfBins(bins: Bin[]): GeneBins[] {
  const genes = new Map<string, GeneBins>();
  bins.forEach(({ chrom, gene, inheritedAs, isHomologous }, at) => {
    if (!gene || inheritedAs === 'Y') return;
    const key = `${chrom} ${gene}`;
    if (!genes.has(key)) genes.set(key, { name: gene, bins: [], isAutosomal: inheritedAs === 'autosome' });
    if (!isHomologous) genes.get(key)!.bins.push(at);
  });
  return [...genes.values()];
}

/** From the differences within genes, so that an amplified gene's own GC is no part of it. */
function gcSlope(bins: Bin[], genes: GeneBins[], residuals: number[]): number {
  let product = 0;
  // As if a few bins had shown no slope.
  let square = 0.02;
  for (const gene of genes) {
    const level = median(gene.bins.map((at) => residuals[at]!));
    const gc = mean(gene.bins.map((at) => bins[at]!.gc ?? 0));
    for (const at of level > -1 ? gene.bins : []) {
      const offset = (bins[at]!.gc ?? 0) - gc;
      product += offset * Math.max(-0.5, Math.min(0.5, residuals[at]! - level));
      square += offset ** 2;
    }
  }
  return product / square;
}

/** The references whose levels agree, and whether no others could as well be the unchanged ones. */
function unchanged(levels: number[], references: TumourReference[]): { members: number[]; isSure: boolean } {
  const all = [...levels.keys()];
  const near = (level: number) => all.filter((at) => Math.abs(levels[at]! - level) <= AGREEMENT);
  const middle = (members: number[]) => median(members.map((at) => levels[at]!));
  const normals = all.filter((at) => references[at]!.isNormal);
  const found = (normals.length > 0 ? [middle(normals)] : levels)
    .map((level) => near(middle(near(level))))
    .filter((members) => members.length >= FEWEST_REFERENCES - Number(normals.length > 0))
    .sort((a, b) => b.length - a.length);
  const [best] = found.filter((members) => normals.length > 0 || middle(members) < SUSPECT_DEPTH);
  const matched = all.filter((at) => references[at]!.isMatched);
  if (!best && matched.length > 0) return { members: matched, isSure: true };
  if (!best) return { members: normals.length > 0 ? normals : (found[0] ?? all), isSure: false };
  const isRival = (members: number[]) =>
    middle(members) < SUSPECT_DEPTH &&
    Math.abs(middle(members) - middle(best)) > 2 * AGREEMENT &&
    2 * members.length > best.length;
  return { members: best, isSure: !found.some(isRival) };
}

/** Enough normals are used alone. A sample's depth is its median gene's, which a few amplified ones do not move. */
export function tumourBaseline(
  bins: Bin[],
  genes: GeneBins[],
  own: CountedSample,
  offered: TumourReference[],
): { genes: GeneBaseline[]; references: number } {
  const normals = offered.filter(({ isNormal }) => isNormal);
  const references = normals.length >= FEWEST_NORMALS ? normals : offered;
  const overGenes = (value: (at: number) => number) =>
    median(genes.flatMap((gene) => (gene.isAutosomal ? median(gene.bins.map(value)) : [])));
  const logsOf = (sample: CountedSample) =>
    bins.map((bin, at) => Math.log(((sample.counts[at]! + 0.5) * 2) / usualCopies(bin, sample)));

  const logs = references.map(logsOf);
  const depths = logs.map((each) => overGenes((at) => each[at]!));
  const rough = bins.map((_, at) => median(logs.map((each, sample) => each[at]! - depths[sample]!)));
  /** What the sample's depth and its bias by GC add to each bin. */
  const offsetsOf = (each: number[]) => {
    const residuals = each.map((value, at) => value - rough[at]!);
    const slope = gcSlope(bins, genes, residuals);
    const level = overGenes((at) => residuals[at]! - slope * (bins[at]!.gc ?? 0));
    return bins.map(({ gc }) => level + slope * (gc ?? 0));
  };
  const levelled = logs.map((each) => offsetsOf(each).map((offset, at) => each[at]! - offset));
  const ownLogs = logsOf(own);
  const ownOffsets = offsetsOf(ownLogs);

  const density = (at: number) => rough[at]! - Math.log(bins[at]!.end - bins[at]!.start + FRAGMENT_BASES);
  const typical = overGenes(density);
  const baselines = genes.map((gene) => {
    const againstPanel = median(gene.bins.map(density)) - typical;
    const levelOf = (value: (at: number) => number) =>
      againstPanel + median(gene.bins.map((at) => value(at) - rough[at]!));
    const levels = levelled.map((each) => levelOf((at) => each[at]!));
    const { members, isSure } = unchanged(levels, references);
    const middle = mean(members.map((sample) => levels[sample]!));
    const squares = mean(members.map((sample) => (levels[sample]! - middle) ** 2));
    return {
      ...gene,
      isSure,
      expected: gene.bins.map((at) => {
        const usual = median(members.map((sample) => levelled[sample]![at]!));
        return (Math.exp(usual + ownOffsets[at]!) * usualCopies(bins[at]!, own)) / 2;
      }),
      spread:
        members.length < FEWEST_REFERENCES
          ? UNMEASURED_SPREAD
          : Math.sqrt((squares * (members.length + 1)) / (members.length - 1)),
      standsOut: levelOf((at) => ownLogs[at]! - ownOffsets[at]!) >= SUSPECT_DEPTH,
    };
  });
  return { genes: baselines, references: references.length };
}
