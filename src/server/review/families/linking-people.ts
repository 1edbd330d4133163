// People of a PED file who have no sample, and without whom two samples would not be relatives.
import { groupBy } from '../../../core/group-by.js';
import type { PedRow } from '../../../genomics/formats/ped.js';

const parentsIn = ({ father, mother }: PedRow) => [father, mother].filter((name) => name !== null);

/** The file's rows, and one for each parent who is only named. A name that two families use is nobody's. */
function everyone(people: PedRow[]): PedRow[] {
  const listed = new Set(people.map(({ name }) => name));
  const named = people.flatMap((child) =>
    parentsIn(child)
      .filter((name) => !listed.has(name))
      .map((name): PedRow => ({
        ...child,
        name,
        father: null,
        mother: null,
        sex: name === child.father ? 'male' : 'female',
        affected: null,
      })),
  );
  const unlisted = [...groupBy(named, ({ name }) => name).values()].filter(
    (all) => new Set(all.map(({ family }) => family)).size === 1,
  );
  return [...people, ...unlisted.map(([first]) => first!)];
}

/** Such as the parents of two sequenced siblings, or the mother between a child and her own father. */
export function linkingPeople(people: PedRow[], hasSample: (name: string) => boolean): PedRow[] {
  let kept = everyone(people);
  for (let before = Infinity; kept.length < before;) {
    before = kept.length;
    const names = new Set(kept.map(({ name }) => name));
    const children = groupBy(kept.flatMap(parentsIn), (name) => name);
    kept = kept.filter((person) => {
      const count = children.get(person.name)?.length ?? 0;
      return (
        hasSample(person.name) ||
        count > 1 ||
        (count === 1 && parentsIn(person).some((name) => names.has(name)))
      );
    });
  }
  return kept.filter(({ name }) => !hasSample(name));
}
