// A database as a backup holds it: a line of JSON for each row, the same from either engine.
import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { VERSION } from '../../../../core/node/package.js';
import type { Contents } from '../load.js';
import type { Row, Snapshot } from '../snapshot.js';
import type { Archive, ArchiveWriter, Manifest } from './archive.js';

const fileOf = (table: string) => `database/${table}.jsonl.gz`;
/** The last stream of a pipeline passes its errors on to whoever reads it. */
const ignore = () => undefined;

export type DumpFacts = Pick<Manifest, 'varya' | 'created' | 'migrations' | 'lastIds'>;

export const dumpedTables = (archive: Archive): string[] =>
  [...archive.namesIn('database')].map((name) => name.replace(/\.jsonl\.gz$/, ''));

export async function dumpTable(
  archive: ArchiveWriter,
  table: string,
  batches: AsyncIterable<Row[]>,
): Promise<void> {
  async function* lines() {
    for await (const rows of batches) yield rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  }
  await archive.write(fileOf(table), pipeline(Readable.from(lines()), createGzip(), ignore));
}

export async function dumpDatabase(
  snapshot: Snapshot,
  archive: ArchiveWriter,
  onRow?: (table: string, row: Row) => void,
): Promise<DumpFacts> {
  const created = new Date().toISOString();
  async function* batches(table: string) {
    for await (const rows of snapshot.batches(table)) {
      for (const row of rows) onRow?.(table, row);
      yield rows;
    }
  }
  for (const table of await snapshot.tables()) await dumpTable(archive, table, batches(table));
  return {
    varya: VERSION,
    created,
    migrations: await snapshot.migrations(),
    lastIds: await snapshot.lastIds(),
  };
}

export function contentsOf(archive: Archive): Contents {
  const { migrations, lastIds } = archive.manifest;
  return {
    migrations,
    lastIds,
    async *rows(table) {
      // Not by readline, which also ends a line at U+2028, and JSON leaves that as it is in a text.
      const text = pipeline(createReadStream(archive.pathOf(fileOf(table))), createGunzip(), ignore);
      let rest = '';
      for await (const chunk of text.setEncoding('utf8') as AsyncIterable<string>) {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop() ?? '';
        for (const line of lines) yield JSON.parse(line) as Row;
      }
    },
  };
}
