import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { engineOf } from '../../src/server/platform/database/open.js';
import { withSnapshot } from '../../src/server/platform/database/snapshot.js';

function unpacked(bytes: Buffer): Buffer {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return gunzipSync(bytes);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return Buffer.concat(Object.values(unzipSync(bytes)));
  return bytes;
}

/** Every row of every table, as text by table. */
export function tablesOf({ db, config }): Promise<Record<string, string>> {
  return withSnapshot(db, engineOf(config), async (snapshot) => {
    const texts = {};
    for (const table of await snapshot.tables()) {
      const rows = [];
      for await (const batch of snapshot.batches(table))
        rows.push(...batch.map((row) => JSON.stringify(row)));
      texts[table] = rows.sort().join('\n');
    }
    return texts;
  });
}

/** `place: word` for each word that a file of the home, unpacked, or a table holds in any case. */
export async function findInHome(services, words: string[]): Promise<string[]> {
  const { home } = services.config;
  const places = Object.entries(await tablesOf(services)).map(([table, text]) => [`table ${table}`, text]);
  for (const name of readdirSync(home, { recursive: true, encoding: 'utf8' }))
    if (statSync(join(home, name), { throwIfNoEntry: false })?.isFile())
      places.push([name, name + unpacked(readFileSync(join(home, name))).toString()]);
  return places.flatMap(([place, text]) =>
    words
      .filter((word) => text.toLowerCase().includes(word.toLowerCase()))
      .map((word) => `${place}: ${word}`),
  );
}
