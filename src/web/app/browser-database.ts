// IndexedDB holds unfinished uploads and table layouts. Without it the dashboard works, and only forgets them.
import { openDB, type IDBPDatabase } from 'idb';
import { client } from './client.js';
import { t } from './language.js';
import { toast } from './toast.js';

const SHELVES = ['uploads', 'layouts'] as const;
type Shelf = (typeof SHELVES)[number];

let opening: Promise<IDBPDatabase> | undefined;

function open(): Promise<IDBPDatabase> {
  return (opening ??= openDB('varya', 1, {
    upgrade: (database) => SHELVES.forEach((shelf) => database.createObjectStore(shelf)),
    blocked: () => toast.error(t('web:database.blocked')),
    // A newer page wants to upgrade it.
    blocking: () => void opening?.then((database) => database.close()),
    terminated: () => toast.error(t('web:database.crashed')),
  }));
}

function tell(error: unknown): undefined {
  const isNewer = error instanceof DOMException && ['VersionError', 'InvalidStateError'].includes(error.name);
  toast.error(t(isNewer ? 'web:database.outdated' : 'web:database.crashed'));
  return undefined;
}

/** People who share a browser each have their own. */
const keyOf = (name: string) => `${client.session.current?.user_uuid}/${name}`;

export function recall<Value>(shelf: Shelf, name: string): Promise<Value | undefined> {
  const key = keyOf(name);
  return open()
    .then((database) => database.get(shelf, key) as Promise<Value | undefined>)
    .catch(tell);
}

export function remember(shelf: Shelf, name: string, value: unknown): void {
  const key = keyOf(name);
  open()
    .then((database) => database.put(shelf, value, key))
    .catch(tell);
}
