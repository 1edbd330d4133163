// A site's stored files can number millions, so what is known of each is not held in memory.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'libsql';

const ENTRIES_IN_MEMORY = 5000;
const PAGE_ROWS = 1000;

/** The file loses its name at once, so it goes with the process however that ends. libsql keeps its own temporary ones in memory. */
function openOverflow() {
  const folder = mkdtempSync(join(tmpdir(), 'varya-keys-'));
  const db = new Sqlite(join(folder, 'keys.db'));
  db.exec(`pragma journal_mode = off; pragma synchronous = off; pragma locking_mode = exclusive;
    create table entries (key text primary key, value text not null) without rowid; begin`);
  rmSync(folder, { recursive: true });
  return {
    get: db.prepare('select value from entries where key = ?').raw(),
    set: db.prepare('insert or replace into entries values (?, ?)'),
    delete: db.prepare('delete from entries where key = ?'),
    after: db.prepare(`select key, value from entries where key > ? order by key limit ${PAGE_ROWS}`).raw(),
  };
}

/** A map of plain data by keys that are not empty. Past a few thousand entries, further ones go to disk. */
export class LargeMap<Value> {
  size = 0;
  private readonly first = new Map<string, Value>();
  private overflow: ReturnType<typeof openOverflow> | undefined;

  constructor(private readonly inMemory = ENTRIES_IN_MEMORY) {}

  get(key: string): Value | undefined {
    if (this.first.has(key)) return this.first.get(key);
    const row = this.overflow?.get.get(key) as [string] | undefined;
    return row && (JSON.parse(row[0]) as Value);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  set(key: string, value: Value): void {
    if (!this.has(key)) this.size += 1;
    if (this.first.has(key) || (!this.overflow && this.first.size < this.inMemory))
      this.first.set(key, value);
    else (this.overflow ??= openOverflow()).set.run(key, JSON.stringify(value));
  }

  delete(key: string): void {
    if (!this.has(key)) return;
    this.size -= 1;
    if (!this.first.delete(key)) this.overflow?.delete.run(key);
  }

  /** In no order. The entry that was just given may be deleted. */
  *entries(): Generator<[string, Value]> {
    yield* this.first;
    for (let last = ''; this.overflow;) {
      const rows = this.overflow.after.all(last) as [string, string][];
      if (rows.length === 0) return;
      for (const [key, value] of rows) yield [key, JSON.parse(value) as Value];
      last = rows.at(-1)![0];
    }
  }

  *keys(): Generator<string> {
    for (const [key] of this.entries()) yield key;
  }
}
