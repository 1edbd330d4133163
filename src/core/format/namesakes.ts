import { fold } from './fold.js';

/** By folded name. */
export function groupByName<Item extends { name: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = fold(item.name);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
}

/**
 * The item that each name means: the one that is spelt the same, or else the one that differs by case alone. That is
 * never guessed where two names, or two items, are so alike: they may be two people.
 */
export function matchNames<Item extends { name: string }>(names: string[], items: Item[]): Map<string, Item> {
  const distinct = [...new Set(names)];
  const spellings = groupByName(distinct.map((name) => ({ name })));
  const namesakes = groupByName(items);
  const matches = new Map<string, Item>();
  for (const name of distinct) {
    const alike = namesakes.get(fold(name)) ?? [];
    const isClear = alike.length === 1 && spellings.get(fold(name))?.length === 1;
    const match = isClear ? alike[0] : alike.find((item) => item.name === name);
    if (match) matches.set(name, match);
  }
  return matches;
}
