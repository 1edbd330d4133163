// What a suggested tier leaves out, and why.
import type { Message } from '../../../core/i18n/translate.js';
import {
  isOfThisTumour,
  needsOnlyFusion,
  printNeeds,
  type Applied,
  type Tumour,
} from '../../../genomics/classification/tumour-evidence.js';

const MOST_NAMED = 8;

/** Why evidence of this tumour type may have been taken for another's. Undefined if it cannot have been. */
export function tumourTypeDoubt({ type, knowledge: { types, civic } }: Tumour): Message | undefined {
  if (type === null) return { key: 'acmg:caution.noTumourType' };
  if (!civic) return undefined;
  const known = types.resolve(type);
  if (!known) return { key: 'knowledge:caution.unknownType', params: { type } };
  if (!types.hasOntology) return { key: 'knowledge:caution.noOntology' };
  return types.isPlaced(known) ? undefined : { key: 'knowledge:caution.unplacedType', params: { type } };
}

function listing(name: string, evidence: Applied[], nameOf: (each: Applied) => string): Message[] {
  const best = new Map<string, string>();
  for (const each of evidence.toSorted((a, b) => a.level.localeCompare(b.level)))
    if (!best.has(nameOf(each))) best.set(nameOf(each), `${nameOf(each)} (${each.level})`);
  const names = [...best.values()].slice(0, MOST_NAMED).join(', ') + (best.size > MOST_NAMED ? ', …' : '');
  return best.size > 0 ? [{ key: `knowledge:caution.${name}`, params: { names } }] : [];
}

export function evidenceCautions(evidence: Applied[]): Message[] {
  const supported = evidence.filter(({ isSupported }) => isSupported);
  const sure = supported.filter(({ isSure }) => isSure);
  const against = evidence.filter(
    (each) => each.isSure && !each.isSupported && needsOnlyFusion(each) && isOfThisTumour(each),
  );
  return [
    ...listing(
      'narrower',
      sure.filter(({ relation, level }) => relation === 'narrower' && level <= 'B'),
      ({ disease }) => disease,
    ),
    ...listing(
      'possible',
      supported.filter(({ isSure }) => !isSure),
      ({ variant }) => variant?.fullName ?? '',
    ),
    ...listing(
      'combined',
      sure.filter(({ needs }) => needs.length > 0),
      ({ needs }) => printNeeds(needs),
    ),
    ...listing(
      'against',
      against,
      ({ therapies, type, significance }) => `${therapies || type}: ${significance}`,
    ),
  ];
}
