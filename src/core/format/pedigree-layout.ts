// Where each person stands in a drawn pedigree. One unit of `x` is the room for one person.
import { type Family, type FamilyMember } from '../contract/families.js';
import { groupBy } from '../group-by.js';

export interface PlacedMember {
  /** Undefined for a parent whose sample is deleted. */
  member: FamilyMember | undefined;
  id: number;
  /** From 0, the oldest. */
  generation: number;
  x: number;
  /** As `II-3`. */
  label: string;
}

/** One or two parents, and their children, who stand one generation lower. */
export interface Sibship {
  parents: PlacedMember[];
  children: PlacedMember[];
}

export interface PedigreeLayout {
  people: PlacedMember[];
  sibships: Sibship[];
}

const NUMERALS = ['I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX', 'X'];
const SWEEPS = 4;

const meanX = (people: PlacedMember[]) => people.reduce((sum, { x }) => sum + x, 0) / people.length;

function sibshipsOf(members: FamilyMember[]): PedigreeLayout {
  const people = new Map(
    members.map((member): [number, PlacedMember] => [
      member.id,
      { member, id: member.id, generation: 0, x: 0, label: '' },
    ]),
  );
  const personOf = (id: number) => {
    if (!people.has(id)) people.set(id, { member: undefined, id, generation: 0, x: 0, label: '' });
    return people.get(id)!;
  };
  const parentIds = ({ father_id, mother_id }: FamilyMember) =>
    [father_id, mother_id].filter((id) => id !== null);
  const born = members.filter((member) => parentIds(member).length > 0).sort((a, b) => a.id - b.id);
  const sibships = [...groupBy(born, (member) => parentIds(member).join()).values()].map((children) => ({
    parents: parentIds(children[0]!).map(personOf),
    children: children.map(({ id }) => personOf(id)),
  }));
  return { people: [...people.values()], sibships };
}

/** Children come under their parents, and parents as low as their children let them, which keeps couples level. */
function setGenerations({ people, sibships }: PedigreeLayout): void {
  // The rounds are counted, since a marriage across generations cannot be level.
  for (let round = 0; round < people.length; round++)
    for (const { parents, children } of sibships) {
      const level = Math.max(
        ...parents.map(({ generation }) => generation),
        ...children.map(({ generation }) => generation - 1),
      );
      for (const parent of parents) parent.generation = level;
      for (const child of children) child.generation = level + 1;
    }
  const isLevel = sibships.every(({ parents, children }) =>
    parents.every(({ generation }) => generation === children[0]!.generation - 1),
  );
  if (isLevel) return;
  for (const person of people) person.generation = 0;
  for (let round = 0; round < people.length; round++)
    for (const { parents, children } of sibships)
      for (const child of children)
        child.generation = Math.max(...parents.map(({ generation }) => generation)) + 1;
}

/** A generation's people in runs of partners, who stay side by side. One with two partners stands between them. */
function householdsOf(row: PlacedMember[], sibships: Sibship[]): PlacedMember[][] {
  let households = row.map((person) => [person]);
  for (const { parents } of sibships) {
    const [left, right] = parents.map((parent) => households.find((each) => each.includes(parent)));
    if (!left || !right || left === right) continue;
    const joined = [
      ...(left[0] === parents[0] ? left.toReversed() : left),
      ...(right.at(-1) === parents[1] ? right.toReversed() : right),
    ];
    households = households.flatMap((each) => (each === left ? [joined] : each === right ? [] : [each]));
  }
  return households;
}

/** Puts each household as near as there is room to the people whom `anchorsOf` gives. */
function arrange(households: PlacedMember[][], anchorsOf: (person: PlacedMember) => PlacedMember[]): void {
  const wishes = households.map((household) => {
    const anchored = household.filter((person) => anchorsOf(person).length > 0);
    const wanted = anchored.map((person) => meanX(anchorsOf(person)));
    if (wanted.length > 1 && wanted[0]! > wanted.at(-1)!) household.reverse();
    const centre =
      wanted.length > 0 ? wanted.reduce((sum, x) => sum + x, 0) / wanted.length : meanX(household);
    return { people: household, centre };
  });
  // Neighbours that would overlap move as one, around the mean of their wishes.
  const runs: typeof wishes = [];
  for (const wish of wishes.sort((a, b) => a.centre - b.centre)) {
    let run = wish;
    for (
      let last = runs.at(-1);
      last && run.centre - last.centre < (run.people.length + last.people.length) / 2;
      last = runs.at(-1)
    ) {
      runs.pop();
      const people = [...last.people, ...run.people];
      run = {
        people,
        centre: (last.centre * last.people.length + run.centre * run.people.length) / people.length,
      };
    }
    runs.push(run);
  }
  for (const { people, centre } of runs)
    people.forEach((person, at) => (person.x = centre + at - (people.length - 1) / 2));
}

export function layOutPedigree({ patient, relatives, in_laws }: Family): PedigreeLayout {
  const layout = sibshipsOf([patient, ...relatives, ...in_laws].sort((a, b) => a.id - b.id));
  const { people, sibships } = layout;
  setGenerations(layout);
  const rows = [...groupBy(people, ({ generation }) => generation)]
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
  const households = rows.map((row) => householdsOf(row, sibships));
  const parentsOf = (person: PlacedMember) =>
    sibships.find(({ children }) => children.includes(person))?.parents ?? [];
  const childrenOf = (person: PlacedMember) =>
    sibships.flatMap(({ parents, children }) => (parents.includes(person) ? children : []));
  for (const row of households) arrange(row, () => []);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of households.toReversed()) arrange(row, childrenOf);
    for (const row of households) arrange(row, parentsOf);
  }
  const left = Math.min(...people.map(({ x }) => x));
  rows.forEach((row, generation) =>
    row
      .sort((a, b) => a.x - b.x)
      .forEach((person, at) => {
        Object.assign(person, { generation, label: `${NUMERALS[generation] ?? generation + 1}-${at + 1}` });
        // To a quarter, which a terminal can draw too.
        person.x = Math.round(4 * (person.x - left) + 0.01) / 4;
      }),
  );
  return { people: rows.flat(), sibships };
}

/** Where the line to a sibship leaves its parents, and how far the bar over the children reaches. */
export function descentOf({ parents, children }: Sibship): { from: number; left: number; right: number } {
  const from = meanX(parents);
  const all = [from, ...children.map(({ x }) => x)];
  return { from, left: Math.min(...all), right: Math.max(...all) };
}

/** For each sibship, from 0: bars that would run into each other are drawn at different heights. */
export function barLanes(sibships: Sibship[]): number[] {
  const lanes: number[] = [];
  for (const sibship of sibships) {
    const { left, right } = descentOf(sibship);
    const taken = lanes.filter((_, at) => {
      const other = descentOf(sibships[at]!);
      return (
        sibships[at]!.children[0]!.generation === sibship.children[0]!.generation &&
        other.left <= right &&
        left <= other.right
      );
    });
    let lane = 0;
    while (taken.includes(lane)) lane++;
    lanes.push(lane);
  }
  return lanes;
}
