import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { scratchFile } from './files.js';

/** A sound FASTQ file whose bytes are like no other's. */
export function fastqFile(path: string, folder: string, reads = 2) {
  const bases = () => [...randomBytes(100)].map((byte) => 'ACGT'[byte & 3]).join('');
  const records = Array.from({ length: reads }, (_, at) => `@r${at}\n${bases()}\n+\n${'F'.repeat(100)}\n`);
  return scratchFile(path, gzipSync(records.join('')), folder);
}

/** A pair of files as BCL Convert names them. */
export const illuminaPair = (sample: string, number: number, folder: string, reads = 2) =>
  ['R1', 'R2'].map((track) => fastqFile(`${sample}_S${number}_L001_${track}_001.fastq.gz`, folder, reads));

/** A user with money on a server that charges 100 roubles, and their project `P`. */
export async function payingUser(server, panel) {
  const user = await server.user();
  await server.owner.api.tariffs.create({ name: 'Flat', max_size: 1, price: 100 });
  await server.owner.api.billing.topUp({ id: user.id, amount: 10_000, idempotency_key: 'first-top-up' });
  await user.api.projects.create({ name: 'P', panel: panel.id });
  const charges = async () =>
    (await user.api.billing.operations({ page_size: 1000 })).results.filter(({ kind }) => kind === 'charge');
  return Object.assign(user, { charges });
}
