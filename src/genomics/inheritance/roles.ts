// What the people of a pedigree are to one of them.
import type { FamilyRole } from '../../core/variants/inheritance.js';

export interface Linked {
  id: number;
  father_id: number | null;
  mother_id: number | null;
}

export const parentsOf = ({ father_id, mother_id }: Linked): number[] =>
  [father_id, mother_id].filter((id) => id !== null);

/** Both parents are named, and the same. */
export const areFullSiblings = (one: Linked, other: Linked): boolean =>
  parentsOf(one).length === 2 && one.father_id === other.father_id && one.mother_id === other.mother_id;

/** The person and their ancestors, each with the fewest generations up to them. */
function generationsUp(id: number, byId: Map<number, Linked>): Map<number, number> {
  const found = new Map([[id, 0]]);
  for (const [each, generations] of found) {
    const person = byId.get(each);
    for (const parent of person ? parentsOf(person) : [])
      if (!found.has(parent)) found.set(parent, generations + 1);
  }
  return found;
}

/** By the generations up to the nearest shared ancestor, and then down. */
const ROLE_BY_PATH: Record<string, FamilyRole | undefined> = {
  '0,1': 'child',
  '1,1': 'sibling',
  '2,0': 'grandparent',
  '0,2': 'grandchild',
  '2,1': 'aunt_or_uncle',
  '1,2': 'niece_or_nephew',
  '2,2': 'cousin',
};

/** `people` may lack a parent whom they name. */
export function rolesTo(patient: Linked, people: Linked[]): (person: Linked) => FamilyRole {
  const byId = new Map([patient, ...people].map((person) => [person.id, person]));
  const own = generationsUp(patient.id, byId);
  return (person) => {
    if (person.id === patient.father_id) return 'father';
    if (person.id === patient.mother_id) return 'mother';
    const [path] = [...generationsUp(person.id, byId)]
      .flatMap(([id, down]) => (own.has(id) ? { up: own.get(id)!, down } : []))
      .sort((a, b) => a.up + a.down - b.up - b.down);
    if (!path) {
      const isTheirs = (child: Linked) => [patient, person].every(({ id }) => parentsOf(child).includes(id));
      return people.some(isTheirs) ? 'partner' : 'in_law';
    }
    const role = ROLE_BY_PATH[`${path.up},${path.down}`] ?? 'relative';
    const hasOtherParent = new Set([...parentsOf(patient), ...parentsOf(person)]).size === 3;
    return role === 'sibling' && hasOtherParent && parentsOf(patient).length + parentsOf(person).length === 4
      ? 'half_sibling'
      : role;
  };
}
