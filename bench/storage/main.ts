// `npm run bench:storage [reads|backup]`: what keeping, importing and backing up reads cost, each at a size and at ten times that.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measureBackup } from './backup.js';
import { measureReads } from './reads.js';

const [part] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'varya-storage-'));
try {
  if (part !== 'backup') await measureReads(folder);
  if (part !== 'reads') await measureBackup(folder);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
