// `@cardio` is each person's own list of that name. The address also holds its id, so that a link cannot silently mean other genes.
import { useEffect, useEffectEvent } from 'react';
import type { GeneListUse } from '../../../core/contract/gene-lists.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { leavesOf } from '../../../core/filter/tree.js';
import type { ListState } from '../../components/list-state.js';

type Pin = Pick<GeneListUse, 'id' | 'name'>;

const isSameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

const printPins = (pins: Pin[]) => pins.map(({ id, name }) => `${id}:${name}`).join('\t');

function readPins(text: string): Pin[] {
  return text.split('\t').flatMap((pin) => {
    const [, id, name] = /^(\d+):(.+)$/.exec(pin) ?? [];
    return name ? { id: Number(id), name } : [];
  });
}

function namesIn(filter: string): string[] {
  try {
    return leavesOf(parseFilter(filter)).flatMap((leaf) => (leaf.kind === 'list' ? leaf.name : []));
  } catch {
    return [];
  }
}

/**
 * The names of the lists that the link was made with, and that are not the ones this person gets.
 * `used` are those of the server's answer to the filter, or null if it knows no list of some name.
 */
export function useForeignLists(list: ListState, used: Pin[] | null | undefined, known: Pin[]): string[] {
  const pinned = list.text('lists');
  const names = namesIn(list.text('filter'));
  const meant = readPins(pinned).filter((pin) => names.some((name) => isSameName(name, pin.name)));
  const foreign =
    used === undefined ? [] : meant.filter((pin) => !(used ?? known).some(({ id }) => id === pin.id));

  const wanted = used && foreign.length === 0 ? printPins(used) : pinned;
  const pin = useEffectEvent(() => list.set({ lists: wanted, page: list.text('page') }, { replace: true }));
  useEffect(() => {
    if (wanted !== pinned) pin();
  }, [wanted, pinned]);
  return foreign.map(({ name }) => name);
}
