import type { Allele, VariantRow } from '../variants/variant.js';
import { BIOMARKER_COLUMNS } from './biomarker.js';
import { BURDEN } from './burden.js';
import { INSTABILITY } from './instability.js';
import type { FindingKind } from './kind.js';
import { REPEAT } from './repeat.js';
import { SMALL_VARIANT } from './small-variant.js';
import { STRUCTURAL } from './structural.js';

/** Every kind that a result can hold. The columns, the annotation, the worksheet and the report all ask here. */
export const KINDS_OF_FINDING: FindingKind[] = [SMALL_VARIANT, REPEAT, STRUCTURAL, BURDEN, INSTABILITY];

export function kindOfAllele(allele: Pick<Allele, 'ref' | 'alt'>): FindingKind {
  return KINDS_OF_FINDING.find(({ annotator }) => annotator.by !== 'measuring' && annotator.takes(allele))!;
}

/** Results and signed reports from before the column `kind` hold alleles only. */
export function kindOfRow({ kind, ref, alt }: Pick<VariantRow, 'kind' | 'ref' | 'alt'>): FindingKind {
  return (
    KINDS_OF_FINDING.find(({ name }) => name === kind) ?? kindOfAllele({ ref: ref ?? '', alt: alt ?? '' })
  );
}

export const isPlacelessKey = (key: string): boolean =>
  KINDS_OF_FINDING.some(({ name, place }) => !place && key.startsWith(`${name}:`));

/** Those that tell of a finding with no place, its result first. */
export const columnsOfMeasure = (row: VariantRow): string[] => {
  const [result = '', ...limits] = Object.keys(BIOMARKER_COLUMNS);
  return [result, ...Object.keys(kindOfRow(row).columns), ...limits];
};

/** Whether another key can name the same finding. */
export const mayShift = (key: string): boolean =>
  KINDS_OF_FINDING.some(({ matching }) => matching?.group(key) !== undefined);

/** For each of `keys` that is not among `others` itself: the nearest of them that names the same finding. */
export function matchKeys(keys: string[], others: string[]): Map<string, string> {
  const matches = new Map<string, string>();
  if (!keys.some(mayShift)) return matches;
  const exact = new Set(others);
  for (const { matching } of KINDS_OF_FINDING) {
    if (!matching) continue;
    const groups = new Map<string, string[]>();
    for (const other of exact) {
      const group = matching.group(other);
      if (group === undefined) continue;
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)!.push(other);
    }
    for (const key of keys.filter((each) => !exact.has(each))) {
      const near = (groups.get(matching.group(key) ?? '') ?? []).flatMap((other) => {
        const distance = matching.distance(key, other);
        return distance === null ? [] : { other, distance };
      });
      const [nearest] = near.sort((a, b) => a.distance - b.distance || (a.other < b.other ? -1 : 1));
      if (nearest) matches.set(key, nearest.other);
    }
  }
  return matches;
}
