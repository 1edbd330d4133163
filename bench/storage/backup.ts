import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../../src/server/start.js';
import { duration, usageOf } from '../performance/measure.js';

const COUNTS = [10_000, 100_000];
const ROWS_AT_ONCE = 500;

/** The files are tiny, since it is their number that costs memory. */
async function fillHome(home: string, count: number): Promise<void> {
  const server = await startServer({ home, env: {} });
  const created = new Date().toISOString();
  mkdirSync(join(home, 'storage/files'), { recursive: true });
  for (let done = 0; done < count; done += ROWS_AT_ONCE) {
    const rows = Array.from({ length: ROWS_AT_ONCE }, () => {
      const name = randomUUID();
      writeFileSync(join(home, 'storage/files', name), name);
      return {
        owner_id: 1,
        name,
        folded: name,
        purpose: 'reads' as const,
        status: 'uploaded' as const,
        size: name.length,
        storage_key: `files/${name}`,
        sha256: createHash('sha256').update(name).digest('hex'),
        created,
        touched: created,
      };
    });
    await server.services.db.insertInto('files').values(rows).execute();
  }
  await server.close();
}

export async function measureBackup(folder: string): Promise<void> {
  for (const count of COUNTS) {
    const [home, backup] = [join(folder, `home-${count}`), join(folder, `backup-${count}`)];
    await fillHome(home, count);
    const varya = ['node', 'bin/varya.js', '--home', home];
    const commands = {
      '`varya backup`': [...varya, 'backup', backup],
      '`varya verify`': [...varya, 'verify'],
      '`sha256sum --check` of the backup': ['env', '-C', backup, 'sha256sum', '--check', 'SHA256SUMS'],
    };
    console.log(`\n${count} stored files: work, CPU, memory`);
    for (const [name, command] of Object.entries(commands)) {
      const { cpuMs, megabytes } = await usageOf(command);
      console.log(`| ${name} | ${duration(cpuMs)} | ${megabytes} MB |`);
    }
  }
}
