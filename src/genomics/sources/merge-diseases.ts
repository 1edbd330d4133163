// What several sources say of a gene's diseases, as one list.
import {
  INHERITANCE_MODES,
  isSupported,
  LINK_STRENGTHS,
  type GeneDisease,
  type InheritanceMode,
  type LinkStrength,
} from '../../core/contract/gene-diseases.js';
import { groupBy } from '../../core/group-by.js';
import type { DiseaseLink } from './tables/validity.js';

const byStrength = (a: { strength: LinkStrength }, b: { strength: LinkStrength }) =>
  LINK_STRENGTHS.indexOf(a.strength) - LINK_STRENGTHS.indexOf(b.strength);
const newestFirst = (a: DiseaseLink, b: DiseaseLink) => (b.date ?? '').localeCompare(a.date ?? '');
const isClingen = ({ source }: DiseaseLink) => source === 'ClinGen';

const foldName = (name: string | null) =>
  name
    ?.toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
/** ClinGen curates `Brugada syndrome` where a catalogue has `Brugada syndrome 4`. */
const withoutNumber = (name: string | null) => foldName(name)?.replace(/ (type )?\d+[a-z]?$/, '');

function areOneDisease(a: DiseaseLink, b: DiseaseLink): boolean {
  if (a.ids.some((id) => b.ids.includes(id))) return true;
  if (a.name === null || b.name === null) return false;
  return [foldName(b.name), isClingen(a) && withoutNumber(b.name)].includes(foldName(a.name));
}

function groupByDisease(links: DiseaseLink[]): DiseaseLink[][] {
  let groups: DiseaseLink[][] = [];
  for (const link of links) {
    const joined = groups.filter((group) =>
      group.some((other) => areOneDisease(link, other) || areOneDisease(other, link)),
    );
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), link]];
  }
  return groups;
}

/** ClinGen's latest word stands. Without it the strongest claim does, unless it was contested after the last firm support. */
function deciding(links: DiseaseLink[]): DiseaseLink {
  const dated = links.toSorted((a, b) => newestFirst(a, b) || byStrength(b, a));
  const latest = dated.find((link) => link.strength !== 'listed' && link.strength !== 'limited');
  const graded = links.filter(({ strength }) => strength !== 'listed');
  return (
    dated.find(isClingen) ??
    (latest && !isSupported(latest) ? latest : (graded.length > 0 ? graded : links).toSorted(byStrength)[0]!)
  );
}

/** ClinGen says only `XL` where others say which kind. */
const familyOf = (mode: InheritanceMode) => (mode.startsWith('XL') ? 'XL' : mode);

/** A disease may be definitive as a recessive one and disputed as a dominant one, and then it stands twice. */
function judge(links: DiseaseLink[]): GeneDisease[] {
  const families = [...new Set(links.flatMap(({ inheritance }) => inheritance.map(familyOf)))];
  const verdicts = (families.length > 0 ? families : [null]).map((family) => {
    const stated = links.filter(({ inheritance }) => inheritance.some((mode) => familyOf(mode) === family));
    const claims = [...stated, ...links.filter(({ inheritance }) => inheritance.length === 0)];
    const modes = stated.flatMap(({ inheritance }) =>
      inheritance.filter((mode) => familyOf(mode) === family),
    );
    const exact = modes.filter((mode) => mode !== 'XL');
    return { modes: exact.length > 0 ? exact : modes, claims, decider: deciding(claims) };
  });
  return [...groupBy(verdicts, ({ decider }) => decider.strength)].map(([strength, alike]) => {
    const claims = [...new Set(alike.flatMap(({ decider, claims }) => [decider, ...claims]))];
    const ids = [...new Set(claims.flatMap((claim) => claim.ids))];
    return {
      id: ids.find((id) => id.startsWith('MONDO:')) ?? ids[0]!,
      ids,
      name: [...claims, ...links].find(({ name }) => name !== null)?.name ?? null,
      inheritance: INHERITANCE_MODES.filter((mode) => alike.some(({ modes }) => modes.includes(mode))),
      strength,
      claims: claims.map(({ source, submitter, strength, inheritance, date, url }) => ({
        source,
        submitter,
        strength,
        inheritance,
        date,
        url,
      })),
    };
  });
}

/** The best established first, and among equals ClinGen's and those that more sources agree on. */
export function mergeDiseases(links: DiseaseLink[]): GeneDisease[] {
  // GenCC repeats ClinGen's curations.
  const distinct = groupBy(links, (link) =>
    [
      link.source,
      link.submitter && !isClingen(link) ? link.submitter : '',
      link.ids[0],
      link.strength,
      link.inheritance,
    ].join(),
  );
  const once = [...distinct.values()].map((same) => ({
    ...same[0]!,
    ids: [...new Set(same.flatMap(({ ids }) => ids))],
  }));
  const weight = ({ claims }: GeneDisease) => claims.length + (claims[0]?.source === 'ClinGen' ? 100 : 0);
  return groupByDisease(once)
    .flatMap(judge)
    .sort((a, b) => byStrength(a, b) || weight(b) - weight(a) || a.id.localeCompare(b.id));
}
