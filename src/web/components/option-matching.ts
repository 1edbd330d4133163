// Which options a typed or pasted text means.
import type { Option } from './fields.js';

export type Search = (text: string) => Promise<Option[]>;

const fold = (text: string) => text.toLowerCase().replaceAll('ё', 'е').replace(/\s+/g, ' ').trim();

/** A numeric value is an id that nobody is shown, so it is no name. */
const namesOf = ({ value, label, aliases = [] }: Option) =>
  [label, ...aliases, ...(typeof value === 'string' ? [value] : [])].map(fold);

/** From 0 for the option's own name to 4 for no match. */
function distance(option: Option, typed: string): number {
  const label = fold(option.label);
  if (label === typed) return 0;
  const names = namesOf(option);
  if (names.includes(typed)) return 1;
  if (label.startsWith(typed)) return 2;
  return typed.split(' ').every((word) => label.includes(word)) ? 3 : 4;
}

/** The best first. What the server found is all kept, since it may have matched a synonym. */
export function rankOptions(options: Option[], text: string, isSearched = false): Option[] {
  const typed = fold(text);
  if (!typed) return options;
  return options
    .map((option) => ({ option, distance: distance(option, typed) }))
    .filter((each) => isSearched || each.distance < 4)
    .sort((a, b) => a.distance - b.distance)
    .map(({ option }) => option);
}

/** Undefined if no option has this name, or several have. */
export async function optionNamed(text: string, search: Search): Promise<Option | undefined> {
  const found = await search(text);
  for (const wanted of [0, 1]) {
    const matches = found.filter((option) => distance(option, fold(text)) === wanted);
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

export interface Matches {
  found: Option[];
  unknown: string[];
}

const piecesOf = (text: string, separator: RegExp) =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);

/** A name may hold commas and spaces, so they separate only where the whole is no name and some part is. */
async function matchPiece(piece: string, search: Search, separators: RegExp[]): Promise<Matches> {
  const whole = await optionNamed(piece, search);
  if (whole) return { found: [whole], unknown: [] };
  const [separator, ...finer] = separators;
  if (!separator) return { found: [], unknown: [piece] };
  const pieces = piecesOf(piece, separator);
  const parts = await matchAll(pieces, search, finer);
  // One known word of a phrase, as "seizure" is of "no seizure", is not what the phrase means.
  const isList = finer.length > 0 ? parts.found.length > 0 : parts.unknown.length === 0;
  return isList ? parts : { found: [], unknown: [piece] };
}

async function matchAll(pieces: string[], search: Search, separators: RegExp[]): Promise<Matches> {
  const each = await Promise.all(pieces.map((piece) => matchPiece(piece, search, separators)));
  return { found: each.flatMap(({ found }) => found), unknown: each.flatMap(({ unknown }) => unknown) };
}

/** The options that a list names exactly. A new name may hold a comma, so beside one a comma separates nothing. */
export function matchList(text: string, search: Search, allowsNew: boolean): Promise<Matches> {
  return matchAll(piecesOf(text, /[\n\r\t;]/), search, allowsNew ? [/,/] : [/,/, /\s/]);
}

export const isNamed = (option: Option, text: string): boolean => distance(option, fold(text)) <= 1;

/** Takes as new the names that match nothing. One that is part of an option's name may be that, half typed. */
export async function withNew({ found, unknown }: Matches, search: Search): Promise<Matches> {
  const similar = await Promise.all(unknown.map(search));
  const isNew = (_: string, at: number) => similar[at]?.length === 0;
  return {
    found: [...found, ...unknown.filter(isNew).map((name) => ({ value: name, label: name }))],
    unknown: unknown.filter((name, at) => !isNew(name, at)),
  };
}
