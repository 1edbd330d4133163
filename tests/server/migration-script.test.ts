import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readConfig } from '../../src/server/platform/config.js';
import { connectDatabase } from '../../src/server/platform/database/open.js';
import { runScript } from '../../src/server/platform/database/script.js';
import { scratch } from '../support/files.js';
import { databaseSettings } from '../support/real-servers.js';

let db;
beforeAll(async () => {
  db = await connectDatabase(readConfig(scratch(), await databaseSettings()));
});
afterAll(() => db.destroy());

const run = (script) => db.transaction().execute((trx) => runScript(trx, script));

describe("a migration's script", () => {
  it('may have semicolons and dashes in its strings and comments', async () => {
    await run(
      "create table notes (note text); -- one; two\ninsert into notes values ('a; b -- c');\n-- done",
    );
    expect((await sql`select note from notes`.execute(db)).rows).toEqual([{ note: 'a; b -- c' }]);
  });

  it('leaves nothing behind when a later statement fails', async () => {
    await expect(run('create table early (n integer); insert into absent values (1);')).rejects.toThrow(
      'absent',
    );
    await expect(sql`select n from early`.execute(db)).rejects.toThrow('early');
  });
});
