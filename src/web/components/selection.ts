// The ticked rows of a table. They outlast paging, searching and a visit to another screen, but not a login.
import { useLocation } from 'react-router-dom';
import { client } from '../app/client.js';
import { Store, useStore } from '../app/store.js';

export interface Ticked {
  id: number;
  name: string;
}

export interface Selection<Row> {
  /** As each was when it was ticked, so an action asks the server for anything but its id and name. */
  items: (Row & Ticked)[];
  ids: number[];
  tick(rows: Row[]): void;
  untick(ids: number[]): void;
}

interface Entry {
  kind: string;
  screen: string;
  item: Ticked;
}

const entries = new Store<Entry[]>([]);
client.session.onChange(() => entries.set([]));

/** For items that have gone, on whichever screen they were ticked. */
export function untickEverywhere(kind: string, ids: number[]): void {
  const gone = new Set(ids);
  entries.set(entries.get().filter((entry) => entry.kind !== kind || !gone.has(entry.item.id)));
}

export function useSelection<Row extends { id: number }>(
  kind: string,
  nameOf: (row: Row) => string,
): Selection<Row> {
  const screen = useLocation().pathname;
  const isOwn = (entry: Entry) => entry.kind === kind && entry.screen === screen;
  function without(ids: number[]): Entry[] {
    const dropped = new Set(ids);
    return entries.get().filter((entry) => !isOwn(entry) || !dropped.has(entry.item.id));
  }
  const items = useStore(entries)
    .filter(isOwn)
    .map(({ item }) => item as Row & Ticked);
  return {
    items,
    ids: items.map(({ id }) => id),
    tick(rows) {
      const added = rows.map((row) => ({ kind, screen, item: { ...row, name: nameOf(row) } }));
      entries.set([...without(rows.map(({ id }) => id)), ...added]);
    },
    untick: (ids) => entries.set(without(ids)),
  };
}
